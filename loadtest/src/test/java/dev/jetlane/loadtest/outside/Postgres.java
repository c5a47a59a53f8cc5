package dev.jetlane.loadtest.outside;

import dev.jetlane.broker.FreePorts;
import dev.jetlane.loadtest.stack.Command;
import dev.jetlane.loadtest.stack.Node;
import dev.jetlane.loadtest.stack.Stack;
import dev.jetlane.loadtest.stack.Unchecked;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;

/** Debian's PostgreSQL on loopback, with logical decoding on. It ends with the stack. */
final class Postgres implements AutoCloseable {
    final int port = FreePorts.take();

    private final Path programs;
    private final Path folder;
    private final Node server;

    Postgres(Stack stack) throws IOException {
        try (Stream<Path> versions = Files.list(Path.of("/usr/lib/postgresql"))) {
            programs = versions.max(Comparator.naturalOrder()).orElseThrow().resolve("bin");
        }
        folder = Path.of(Command.run(asOwner("mktemp", "-d", "/tmp/jetlane-postgres-XXXXXX"))
                .succeeded()
                .strip());
        Command.run(asOwner(
                        program("initdb"),
                        "-D",
                        folder.toString(),
                        "-U",
                        "postgres",
                        "-A",
                        "trust",
                        "-E",
                        "UTF8",
                        "--no-locale",
                        "--no-sync"))
                .succeeded();
        server = stack.startProcess(
                "postgres",
                asOwner(
                                program("postgres"),
                                "-D",
                                folder.toString(),
                                "-p",
                                "" + port,
                                "-h",
                                "127.0.0.1",
                                "-k",
                                "",
                                "-c",
                                "wal_level=logical",
                                "-c",
                                "fsync=off")
                        .command());
        server.awaitLog("ready to accept connections");
    }

    private String program(String name) {
        return programs.resolve(name).toString();
    }

    /** PostgreSQL refuses to run as root. */
    private static ProcessBuilder asOwner(String... words) {
        Stream<String> prefix = System.getProperty("user.name").equals("root")
                ? Stream.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups")
                : Stream.empty();
        return new ProcessBuilder(Stream.concat(prefix, Stream.of(words)).toList()).directory(new File("/"));
    }

    /** Each statement is a transaction of its own. Returns what they print. */
    String run(String statements) {
        Path file = Unchecked.call(() -> Files.writeString(folder.resolve("statements.sql"), statements));
        return Command.run(
                        program("psql"),
                        "-XAtq",
                        "-v",
                        "ON_ERROR_STOP=1",
                        "-h",
                        "127.0.0.1",
                        "-p",
                        "" + port,
                        "-U",
                        "postgres",
                        "-f",
                        file.toString())
                .succeeded();
    }

    @Override
    public void close() {
        server.signal("QUIT");
        server.awaitExit();
        Command.run("rm", "-r", folder.toString()).succeeded();
    }
}
