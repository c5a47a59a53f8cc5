package dev.jetlane.cli.rollout;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.cli.terminal.Terminal;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The commands that give a running rollout one order. */
abstract class Steering implements Runnable {
    private final String order;

    @Mixin
    ClientOptions gateway = new ClientOptions();

    @Parameters(arity = "0..1", paramLabel = "SERVICE", description = "Needed only while several rollouts run.")
    @Nullable
    String service;

    Steering(String order) {
        this.order = order;
    }

    @Command(name = "pause", description = "Stay at the current stage. A failure still rolls back.")
    static final class Pause extends Steering {
        Pause() {
            super("pause");
        }
    }

    @Command(name = "resume", description = "Go on after a pause.")
    static final class Resume extends Steering {
        Resume() {
            super("resume");
        }
    }

    @Command(name = "promote", description = "Give the new version all the traffic now, with no more checks.")
    static final class Promote extends Steering {
        Promote() {
            super("promote");
        }
    }

    @Command(name = "abort", description = "End the rollout and restore the earlier route.")
    static final class Abort extends Steering {
        Abort() {
            super("abort");
        }
    }

    @Override
    public void run() {
        GatewayClient client = gateway.client();
        var progress = new RolloutProgress(
                client.post(RolloutProgress.path(service == null ? onlyRunning(client) : service) + "/" + order, null));
        Terminal.line(progress.text("service") + ": " + progress.summary());
    }

    private static String onlyRunning(GatewayClient client) {
        List<String> running = RolloutProgress.all(client).stream()
                .filter(RolloutProgress::isActive)
                .map(each -> each.text("service"))
                .toList();
        if (running.size() != 1) {
            throw new Failure(
                    running.isEmpty()
                            ? "No rollout is running"
                            : "Several rollouts are running; name one of " + String.join(", ", running));
        }
        return running.get(0);
    }
}
