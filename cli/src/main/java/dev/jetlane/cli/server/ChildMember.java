package dev.jetlane.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.cli.client.Installed;
import dev.jetlane.cli.terminal.Failure;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A member in a process of its own. It ends when its standard input does, so it cannot outlive this process. */
final class ChildMember implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(ChildMember.class);
    private static final Duration TIME_TO_STOP = Duration.ofSeconds(30);

    private final Process process;
    private volatile boolean stopping;

    private ChildMember(Process process) {
        this.process = process;
    }

    /** Returns once it has joined. Its log goes to this process's. */
    static ChildMember start(List<String> options, Map<String, String> environment)
            throws IOException, InterruptedException, ExecutionException {
        var command = new ArrayList<>(List.of(Installed.launcher().toString(), "member", "--child"));
        command.addAll(options);
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
        builder.environment().putAll(environment);
        var member = new ChildMember(builder.start());
        var joined = new CompletableFuture<Boolean>();
        Lifetime.daemon("jetlane-member-output", () -> member.watch(joined, options));
        try {
            if (!joined.get()) {
                throw new Failure("A member did not start; its message is above");
            }
            return member;
        } catch (InterruptedException e) {
            member.process.destroyForcibly();
            throw e;
        }
    }

    private void watch(CompletableFuture<Boolean> joined, List<String> options) {
        process.inputReader(UTF_8).lines().forEach(line -> {
            if (!line.startsWith(MemberCommand.READY) || !joined.complete(true)) {
                LOG.info("Member {} printed: {}", process.pid(), line);
            }
        });
        if (!joined.complete(false) && !stopping) {
            LOG.warn(
                    "The member in process {} has ended. To replace it: {}",
                    process.pid(),
                    Installed.commandLine("member", options));
        }
    }

    @Override
    public void close() throws InterruptedException {
        stopping = true;
        // Process.destroy would also close its input, which ends it at once.
        process.toHandle().destroy();
        if (!process.waitFor(TIME_TO_STOP.toMillis(), TimeUnit.MILLISECONDS)) {
            process.destroyForcibly().waitFor();
        }
    }
}
