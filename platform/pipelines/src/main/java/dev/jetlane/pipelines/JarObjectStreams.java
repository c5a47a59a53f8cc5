package dev.jetlane.pipelines;

import dev.jetlane.internals.BuiltInFormats;
import dev.jetlane.state.JobFailure;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A member's Java serialization. Each class of a jar carries the jar's name in an annotation, which ordinary readers
 * skip.
 */
record JarObjectStreams(ClassResolver classes, PlainObjects plain) implements BuiltInFormats.ObjectStreams {
    private static final int FROM_JAR = 1;
    private static final Set<String> PRIMITIVES =
            Set.of("boolean", "byte", "char", "short", "int", "long", "float", "double");

    @Override
    public ObjectOutputStream writing(OutputStream out) throws IOException {
        return new AnnotatingOutput(out);
    }

    @Override
    public ObjectInputStream reading(InputStream in) throws IOException {
        return new ResolvingInput(in);
    }

    private final class AnnotatingOutput extends ObjectOutputStream {
        private final Map<Object, Object> values = new HashMap<>();

        AnnotatingOutput(OutputStream out) throws IOException {
            super(out);
            enableReplaceObject(true);
        }

        @Override
        protected void annotateClass(Class<?> type) throws IOException {
            String jar = ClassResolver.jarOf(type);
            if (jar != null) {
                write(FROM_JAR);
                writeUTF(jar);
            }
        }

        @Override
        protected @Nullable Object replaceObject(@Nullable Object object) {
            if (object == null) {
                return null;
            }
            if (object instanceof String || object instanceof Number) {
                // Keys are partitioned by their bytes, which would differ where two equal parts are one object.
                return values.computeIfAbsent(object, first -> first);
            }
            boolean fromJar = ClassResolver.jarOf(object.getClass()) != null;
            if (object instanceof Throwable failure
                    && (fromJar || !classes.isShared(failure.getClass().getName()))) {
                // A job whose failure cannot be read hangs instead of failing.
                return new JobFailure(failure);
            }
            return fromJar && !(object instanceof Serializable) ? PlainObjects.toMap(object) : object;
        }
    }

    private final class ResolvingInput extends ObjectInputStream {
        ResolvingInput(InputStream in) throws IOException {
            super(in);
            enableResolveObject(true);
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
            String name = description.getName();
            String writer = read() == FROM_JAR ? readUTF() : null;
            Class<?> own = classes.inJars(name, writer);
            if (own != null) {
                return own;
            }
            // A primitive's name has no package, and is on no list.
            if (!PRIMITIVES.contains(name)) {
                classes.allowList().filter(name);
            }
            return super.resolveClass(description);
        }

        @Override
        protected @Nullable Object resolveObject(@Nullable Object object) {
            return plain.revive(object);
        }
    }
}
