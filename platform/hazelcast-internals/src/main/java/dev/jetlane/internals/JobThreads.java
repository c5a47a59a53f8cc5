package dev.jetlane.internals;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.jet.impl.JetServiceBackend;
import com.hazelcast.jet.impl.util.Util;
import java.util.List;

/** The threads that run a job's processors. Jet never interrupts them, and cannot end a job while one of them waits. */
public final class JobThreads {
    private JobThreads() {}

    /** Interrupts those on this member that the job has to itself, and returns how many there were. */
    public static int interrupt(HazelcastInstance member, long job) {
        JetServiceBackend jet = Util.getNodeEngine(member).getService(JetServiceBackend.SERVICE_NAME);
        ClassLoader classes = jet.getJobClassLoaderService().getClassLoader(job);
        List<Thread> threads = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> classes != null && thread.getContextClassLoader() == classes)
                .filter(thread -> thread.getName().contains(".jet.blocking."))
                .toList();
        threads.forEach(Thread::interrupt);
        return threads.size();
    }
}
