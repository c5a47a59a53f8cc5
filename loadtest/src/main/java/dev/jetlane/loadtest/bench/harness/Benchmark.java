package dev.jetlane.loadtest.bench.harness;

/** One measurement. It throws where an answer is wrong, and leaves no process running. */
@FunctionalInterface
public interface Benchmark {
    void run(Options options, Report report) throws Exception;
}
