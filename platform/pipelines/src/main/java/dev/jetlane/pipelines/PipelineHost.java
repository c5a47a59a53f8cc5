package dev.jetlane.pipelines;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.binding.JsonReader;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/** What pipelines need of the member that runs them. Called on many threads at once. */
public interface PipelineHost {
    /** The class loader of the pipeline's jar. May block. */
    ClassLoader classLoader(PipelineId pipeline);

    /** The jars that are loaded now. Does not block. */
    Collection<? extends JarClasses> jars();

    /** The row of a view's active version. Throws where a missing row cannot be trusted, after waiting for a while. */
    <R> @Nullable R find(HazelcastInstance member, String view, String key, JsonReader<R> reader);
}
