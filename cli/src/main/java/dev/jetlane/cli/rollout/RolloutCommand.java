package dev.jetlane.cli.rollout;

import dev.jetlane.cli.client.ClientOptions;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.terminal.Failure;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "rollout",
        description = {
            "Move a service to a version: in shadow first, then step by step, and back if it is worse.",
            "Exits 0 when the version is promoted. The rollout goes on if this command is closed."
        },
        subcommands = {
            RolloutStatusCommand.class,
            Steering.Pause.class,
            Steering.Resume.class,
            Steering.Promote.class,
            Steering.Abort.class
        })
public final class RolloutCommand implements Runnable {
    @Mixin
    ClientOptions gateway = new ClientOptions();

    @Parameters(index = "0", arity = "0..1", paramLabel = "SERVICE", description = "The service.")
    @Nullable
    String service;

    @Parameters(index = "1", arity = "0..1", paramLabel = "VERSION", description = "The deployed version to move to.")
    @Nullable
    String version;

    @Option(
            names = "--steps",
            split = ",",
            paramLabel = "PERCENT",
            description = "Shares of the traffic (default: 5,25,50,100).")
    @Nullable
    List<Integer> steps;

    @Option(
            names = "--min-requests",
            paramLabel = "N",
            description = "Requests that the version must get in each stage (default: 100).")
    @Nullable
    Integer minRequests;

    @Option(names = "--step-time", paramLabel = "TIME", description = "The least time in each stage (default: 30s).")
    @Nullable
    Duration stepTime;

    @Option(
            names = "--ignore",
            split = ",",
            paramLabel = "FIELD",
            description = "A field that may change or go missing.")
    List<String> ignore = new ArrayList<>();

    @Option(names = "--change-access", description = "Allow the version to change whether the service needs a token.")
    boolean changeAccess;

    @Option(names = "--detach", description = "Return once it has started.")
    boolean detach;

    @Override
    public void run() {
        if (service == null || version == null) {
            throw new Failure(
                    "Name a service and a version, as in 'jetlane rollout machinestatus v2'; or use status, pause, resume, promote or abort");
        }
        Map<String, @Nullable Object> plan = new HashMap<>();
        plan.put("version", version);
        plan.put("steps", steps);
        plan.put("minRequests", minRequests);
        plan.put("stepTime", stepTime);
        plan.put("ignore", ignore);
        plan.put("changeAccess", changeAccess);
        GatewayClient client = gateway.client();
        var progress = new RolloutProgress(client.post(RolloutProgress.path(service), plan));
        if (detach) {
            progress.printLog(0);
        } else {
            RolloutPrinter.follow(client, progress);
        }
    }
}
