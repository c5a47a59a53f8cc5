package dev.jetlane.cli.server;

import dev.jetlane.cli.logs.Logs;
import dev.jetlane.cli.simulate.SimulatedTraffic;
import dev.jetlane.cli.simulate.Simulator;
import dev.jetlane.cli.terminal.Terminal;
import dev.jetlane.state.Broker;
import dev.jetlane.state.BrokerUnavailable;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs the simulator as a role of its own. */
@Command(name = "simulate", description = "Publish invented machine readings, orders, stock changes and quotes.")
public final class SimulateCommand implements Callable<Integer> {
    private static final Duration FOR_GOOD = Duration.ofMillis(Long.MAX_VALUE);

    @Mixin
    KafkaOptions kafka = new KafkaOptions();

    @Option(names = "--machines", paramLabel = "N", description = "How many machines (default: 100).")
    int machines = SimulatedTraffic.DEMO.machines();

    @Option(
            names = "--rate",
            paramLabel = "N",
            description = "Readings a second, of all machines together (default: one for each).")
    @Nullable
    Double rate;

    @Option(names = "--no-shop", description = "Leave out orders, stock changes and quotes.")
    boolean noShop;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description = "Stop after this long, such as 30s (default: never).")
    Duration duration = FOR_GOOD;

    @Override
    public Integer call() {
        var traffic = new SimulatedTraffic(machines, rate == null ? machines : rate, !noShop);
        Logs.configure();
        try (Broker broker = kafka.broker()) {
            Simulator simulator = startOnceReachable(broker, traffic);
            try (simulator) {
                Terminal.line("Simulator is ready: machines %s to %s, on the broker at %s"
                        .formatted(SimulatedTraffic.SAMPLE_MACHINE, traffic.lastMachine(), broker.address()));
                Waiting.pause(duration);
            }
            Terminal.line("Published %d records".formatted(simulator.published()));
        }
        return 0;
    }

    /** Each attempt waits a few seconds for the broker by itself. */
    private static Simulator startOnceReachable(Broker broker, SimulatedTraffic traffic) {
        while (true) {
            try {
                return Simulator.start(broker, traffic);
            } catch (BrokerUnavailable e) {
                Terminal.note("Waiting for the broker at " + broker.address());
            }
        }
    }
}
