package dev.jetlane.views.layout;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.api.spec.FoldSpec;
import java.io.Serializable;

/** Finds a declaration on the member that runs it. It is stored in the job, so it should hold names only. */
public interface SpecSource extends Serializable {
    Lease open(HazelcastInstance member);

    /** Keeps the declaration's classes loaded until it is closed. */
    interface Lease extends AutoCloseable {
        FoldSpec spec();

        @Override
        void close();
    }
}
