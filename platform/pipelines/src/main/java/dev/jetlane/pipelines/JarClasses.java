package dev.jetlane.pipelines;

import org.jspecify.annotations.Nullable;

/** The class loader of a deployed jar. */
public interface JarClasses {
    /** The same on every member, and different for every deploy. */
    String getName();

    /** The class of this name, or array of it, where it is the jar's own and a pipeline may use it. */
    @Nullable
    Class<?> pipelineClass(String name);
}
