package dev.jetlane.loadtest.bench.services;

import dev.jetlane.loadtest.bench.harness.Benchmark;
import dev.jetlane.loadtest.bench.harness.Comparison;
import dev.jetlane.loadtest.bench.harness.Options;
import dev.jetlane.loadtest.bench.harness.Report;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;

/** {@code loadtest/bench dispatch [--warm-up 40] [--seconds 15] [--jetlane-only]}: requests through the Java API. */
public final class DispatchBenchmark implements Benchmark {
    @Override
    public void run(Options options, Report report) {
        int warmUp = options.number("warm-up", 40);
        int seconds = options.number("seconds", 15);
        double jetlane;
        try (Stack stack = Stack.named("dispatch").members(2).start()) {
            Sides.fill(stack, new Shop());
            jetlane = rate(stack, "jetlane", String.join(",", stack.memberAddresses()), warmUp, seconds);
        }
        if (options.flag("jetlane-only")) {
            report.figure("throughput", jetlane, "requests/s");
            return;
        }
        try (Stack stack = Stack.named("dispatch-plain").build()) {
            double plain = rate(stack, "plain", Sides.startPlain(stack), warmUp, seconds);
            report.headline(Comparison.higher("throughput", "requests/s", jetlane, "plain Jet job", plain));
        }
    }

    private static double rate(Stack stack, String side, String members, int warmUp, int seconds) {
        Node driver =
                stack.startJava("driver", Sides.JVM, DispatchDriver.class, side, members, "" + warmUp, "" + seconds);
        return Double.parseDouble(driver.awaitLog("^Rate (\\d+)$").group(1));
    }
}
