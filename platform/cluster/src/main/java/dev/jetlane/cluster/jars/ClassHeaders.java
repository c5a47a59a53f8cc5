package dev.jetlane.cluster.jars;

import dev.jetlane.refusal.Refused;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.objectweb.asm.ClassReader;

/** What extends what in a jar. It reads class headers only, so that no class of a library is loaded before it is needed. */
final class ClassHeaders {
    private final Map<String, List<String>> subtypes = new HashMap<>();
    private final Set<String> concrete = new HashSet<>();

    ClassHeaders(JarLoader loader) {
        loader.classNames().forEach(name -> loader.bytecode(name).ifPresent(code -> add(name, code)));
    }

    /** The public classes that can be made, by name. */
    List<String> implementing(Class<?> type) {
        var found = new TreeSet<String>();
        var open = new ArrayDeque<>(List.of(type.getName().replace('.', '/')));
        while (!open.isEmpty()) {
            subtypes.getOrDefault(open.remove(), List.of()).stream()
                    .filter(found::add)
                    .forEach(open::add);
        }
        return found.stream()
                .filter(concrete::contains)
                .map(name -> name.replace('/', '.'))
                .toList();
    }

    private void add(String name, byte[] code) {
        try {
            var header = new ClassReader(code);
            Stream.concat(Stream.ofNullable(header.getSuperName()), Stream.of(header.getInterfaces()))
                    .forEach(parent -> subtypes.computeIfAbsent(parent, any -> new ArrayList<>())
                            .add(name));
            if (Modifier.isPublic(header.getAccess()) && !Modifier.isAbstract(header.getAccess())) {
                concrete.add(name);
            }
        } catch (RuntimeException e) {
            throw Refused.invalid("%s.class in the jar is not a readable class file: %s", name, e);
        }
    }
}
