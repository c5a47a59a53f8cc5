package dev.jetlane.dispatcher.job;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.api.spec.ServiceSpec;
import dev.jetlane.dispatcher.handler.Backend;
import java.io.Serializable;

/** Finds a service version's code on a member. It is stored in the job, so it holds no secret and no application class. */
public interface ServiceSource extends Serializable {
    /** Called once on each member when a job starts. May block. */
    Lease open(HazelcastInstance member);

    /** The code, held until the job has ended and its last calls are over. */
    interface Lease extends AutoCloseable {
        ServiceSpec spec();

        Backend backend();

        /** The context class loader of the handlers' threads. */
        ClassLoader classLoader();

        @Override
        void close();
    }
}
