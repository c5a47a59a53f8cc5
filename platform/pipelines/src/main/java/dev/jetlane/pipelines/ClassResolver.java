package dev.jetlane.pipelines;

import com.hazelcast.nio.serialization.ClassNameFilter;
import java.util.Collection;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the class of a serialized object: one of a pipeline's jar, or one of the member that its allow-list names. Several
 * jars may hold a class of one name. A pipeline's own threads get its own, and other threads that of the jar which wrote
 * the object, since Hazelcast runs map functions and completes look-ups on threads that belong to no job.
 */
record ClassResolver(Supplier<Collection<? extends JarClasses>> jars, ClassNameFilter allowList) {
    /** The name of the jar that the class comes from, or null for one of the member. */
    static @Nullable String jarOf(Class<?> type) {
        return type.getClassLoader() instanceof JarClasses jar ? jar.getName() : null;
    }

    /** Whether every member can read the class with no jar. */
    boolean isShared(String name) {
        try {
            allowList.filter(name);
            return true;
        } catch (SecurityException refused) {
            return false;
        }
    }

    /**
     * Looks in the jars of pipelines.
     *
     * @param writer the jar that wrote the object, where that is known
     * @return null for a class that no jar holds, or that is the member's
     */
    @Nullable
    Class<?> inJars(String name, @Nullable String writer) {
        if (writer == null
                && isShared(
                        name.startsWith("[") && name.endsWith(";") ? name.substring(name.indexOf('L') + 1) : name)) {
            return null;
        }
        for (ClassLoader loader = Thread.currentThread().getContextClassLoader();
                loader != null;
                loader = loader.getParent()) {
            Class<?> own = loader instanceof JarClasses jar ? jar.pipelineClass(name) : null;
            if (own != null) {
                return own;
            }
        }
        Class<?> other = null;
        for (JarClasses jar : jars.get()) {
            Class<?> found = jar.pipelineClass(name);
            if (found != null && jar.getName().equals(writer)) {
                return found;
            }
            other = other == null ? found : other;
        }
        return other;
    }
}
