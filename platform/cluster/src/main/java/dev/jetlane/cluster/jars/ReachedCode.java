package dev.jetlane.cluster.jars;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.Modifier;
import java.security.MessageDigest;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.function.BiConsumer;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.commons.ClassRemapper;
import org.objectweb.asm.commons.Remapper;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.util.TraceClassVisitor;

/**
 * Digests the part of a jar that can be reached from some types and methods. A type brings its instance fields and
 * methods; a static method, a lambda body or the code that sets a static field counts only where it is named. Line
 * numbers do not count, nor do the numbered names that the compiler gives to lambdas.
 */
final class ReachedCode extends Remapper {
    private static final String LAMBDA = "lambda$";
    private static final String DECLARE = "(Ldev/jetlane/api/Deployment;)V";

    private final JarLoader loader;
    private final MessageDigest digest = JarContents.sha256();
    private final Map<String, Optional<ClassNode>> classes = new HashMap<>();
    private final Map<String, Integer> reached = new HashMap<>();
    private final Queue<Runnable> open = new ArrayDeque<>();

    ReachedCode(JarLoader loader) {
        super(Opcodes.ASM9);
        this.loader = loader;
    }

    String type(Class<?> type) {
        return mapDesc(type.descriptorString());
    }

    String method(String owner, String name, String descriptor) {
        return map(owner) + mapMethodName(owner, name, descriptor) + mapMethodDesc(descriptor);
    }

    String declareOf(String application) {
        return method(application.replace('.', '/'), "declare", DECLARE);
    }

    String digest() {
        while (!open.isEmpty()) {
            open.remove().run();
        }
        return HexFormat.of().formatHex(digest.digest());
    }

    @Override
    public String map(String type) {
        reach(type, type, (owner, part) -> {
            part.visibleAnnotations = owner.visibleAnnotations;
            part.recordComponents = owner.recordComponents;
            owner.fields.stream()
                    .filter(field -> !Modifier.isStatic(field.access) || (field.access & Opcodes.ACC_ENUM) != 0)
                    .forEach(part.fields::add);
            owner.methods.stream()
                    .filter(method -> belongsToInstances(method) || isEnumSetUp(owner, method))
                    .sorted(Comparator.comparing(method -> method.name + method.desc))
                    .forEach(part.methods::add);
        });
        return type;
    }

    @Override
    public String mapMethodName(String type, String name, String descriptor) {
        int number = reach(type, type + "." + name + descriptor, (owner, part) -> {
            owner.methods.stream()
                    .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
                    .forEach(part.methods::add);
            if (part.methods.isEmpty()) {
                mapMethodName(owner.superName, name, descriptor);
            }
        });
        return name.startsWith(LAMBDA) ? LAMBDA + number : name;
    }

    @Override
    public String mapFieldName(String type, String name, String descriptor) {
        reach(type, type + "#" + name, (owner, part) -> {
            owner.methods.stream()
                    .filter(method -> method.name.equals("<clinit>"))
                    .forEach(initialiser -> part.methods.addAll(statementsAbout(name, initialiser)));
            mapFieldName(owner.superName, name, descriptor);
            owner.interfaces.forEach(parent -> mapFieldName(parent, name, descriptor));
        });
        return name;
    }

    /** Queues a part of a class, once, and returns a number that depends only on the order of discovery. */
    private int reach(String type, String id, BiConsumer<ClassNode, ClassNode> select) {
        ClassNode owner = find(type).orElse(null);
        if (owner == null) {
            return -1;
        }
        if (reached.putIfAbsent(id, reached.size()) == null) {
            open.add(() -> {
                var part = new ClassNode();
                part.visit(0, 0, owner.name, owner.signature, owner.superName, owner.interfaces.toArray(String[]::new));
                select.accept(owner, part);
                var text = new StringWriter();
                part.accept(new ClassRemapper(new TraceClassVisitor(new PrintWriter(text)), this));
                digest.update(text.toString().getBytes(UTF_8));
            });
        }
        return requireNonNull(reached.get(id));
    }

    /** An application's {@code declare} names everything in the jar, and no declaration ever calls it. */
    private static boolean belongsToInstances(MethodNode method) {
        boolean onlyByName = Modifier.isStatic(method.access)
                || (Modifier.isPrivate(method.access) && !method.name.equals("<init>"));
        return (!onlyByName || method.visibleAnnotations != null) && !method.desc.equals(DECLARE);
    }

    private static boolean isEnumSetUp(ClassNode owner, MethodNode method) {
        return (owner.access & Opcodes.ACC_ENUM) != 0 && method.name.equals("<clinit>");
    }

    /**
     * Cuts a static initialiser after each assignment, and keeps the stretches that name the field. A stretch ends with
     * its last call that is a statement of its own, unless the assignment after that names the field too.
     */
    private static List<MethodNode> statementsAbout(String field, MethodNode initialiser) {
        initialiser.instructions.resetLabels();
        var kept = new ArrayList<MethodNode>();
        var stretch = new ArrayList<AbstractInsnNode>();
        int lastUse = -1;
        int lastCall = -1;
        for (AbstractInsnNode instruction : initialiser.instructions) {
            stretch.add(instruction);
            if (instruction instanceof FieldInsnNode use && use.name.equals(field)) {
                lastUse = stretch.size();
            } else if (endsCall(instruction)) {
                lastCall = stretch.size();
            }
            if (instruction.getOpcode() == Opcodes.PUTSTATIC || instruction.getNext() == null) {
                if (lastUse > 0) {
                    var statement = new MethodNode(0, "set " + field, "()V", null, null);
                    stretch.subList(0, lastCall > lastUse ? lastCall : stretch.size())
                            .forEach(one -> one.accept(statement));
                    kept.add(statement);
                }
                stretch.clear();
                lastUse = -1;
                lastCall = -1;
            }
        }
        return kept;
    }

    private static boolean endsCall(AbstractInsnNode instruction) {
        return instruction.getOpcode() == Opcodes.POP
                || (instruction instanceof MethodInsnNode call
                        && call.desc.endsWith(")V")
                        && !call.name.equals("<init>"));
    }

    private Optional<ClassNode> find(String type) {
        return classes.computeIfAbsent(
                type,
                name -> loader.bytecode(name).map(code -> {
                    var node = new ClassNode();
                    new ClassReader(code).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
                    return node;
                }));
    }
}
