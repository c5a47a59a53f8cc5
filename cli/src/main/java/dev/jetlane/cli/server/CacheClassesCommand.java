package dev.jetlane.cli.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.broker.FreePorts;
import dev.jetlane.cli.client.Installed;
import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.cli.terminal.Terminal;
import dev.jetlane.threads.Waiting;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;

/**
 * Makes the class-data archive that the launcher gives to servers. A short run of {@code up}, with data and ports of its
 * own, shows which classes they load.
 */
@Command(
        name = "cache-classes",
        description = "Save the servers' parsed classes, so that they start sooner. Run it once after installing.")
final class CacheClassesCommand implements Callable<Integer> {
    private static final Duration PATIENCE = Duration.ofMinutes(5);

    @Override
    public Integer call() throws IOException, InterruptedException {
        Path archive = Installed.file("cache").resolve(System.getProperty("jetlane.archive"));
        Path scratch = scratchFolder();
        try {
            listClasses(scratch);
            dump(scratch);
            Files.move(scratch.resolve("archive"), archive, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            PathUtils.deleteDirectory(scratch);
        }
        Terminal.line("Servers start from " + archive);
        return 0;
    }

    private static Path scratchFolder() {
        Path cache = Installed.file("cache");
        try {
            return Files.createTempDirectory(Files.createDirectories(cache), "scratch");
        } catch (IOException e) {
            throw new Failure("Cannot write to %s; run this as the owner of the installation".formatted(cache), e);
        }
    }

    private static void listClasses(Path scratch) throws IOException, InterruptedException {
        Process up = launch(
                scratch,
                "-XX:DumpLoadedClassList=classes",
                "up",
                "--data=data",
                "--port=" + FreePorts.take(),
                "--cluster-port=" + FreePorts.take(),
                "--kafka-port=" + FreePorts.take(2));
        try {
            Waiting.until(() -> !up.isAlive() || log(scratch).contains(Welcome.READY), PATIENCE);
        } finally {
            up.destroy();
        }
        awaitSuccess(up, scratch);
    }

    /** The launcher gives the dump a server's JVM settings, which the archive has to match. */
    private static void dump(Path scratch) throws IOException, InterruptedException {
        String options = "-Xshare:dump -XX:SharedClassListFile=classes -XX:SharedArchiveFile=archive";
        awaitSuccess(launch(scratch, options, "member"), scratch);
    }

    private static Process launch(Path scratch, String javaOptions, String... arguments) throws IOException {
        var builder = new ProcessBuilder(Installed.launcher().toString())
                .directory(scratch.toFile())
                .redirectErrorStream(true)
                .redirectOutput(scratch.resolve("log").toFile());
        builder.command().addAll(List.of(arguments));
        // The user's variables may name a real broker.
        builder.environment().keySet().removeIf(name -> name.startsWith("JETLANE_"));
        builder.environment().put("JETLANE_JAVA_OPTS", javaOptions);
        return builder.start();
    }

    private static void awaitSuccess(Process process, Path scratch) throws InterruptedException {
        if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS) || process.exitValue() != 0) {
            process.destroyForcibly();
            throw new Failure("The classes were not saved: "
                    + log(scratch).lines().reduce("Java gave no cause", (earlier, last) -> last));
        }
    }

    private static String log(Path scratch) {
        try {
            return new String(Files.readAllBytes(scratch.resolve("log")), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
