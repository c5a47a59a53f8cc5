package dev.jetlane.loadtest.stack;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The processes of one run, with a folder that keeps their logs. Closing kills them and deletes their data. */
final class Processes implements AutoCloseable {
    private static final Set<String> PASSED_ON = Set.of("JETLANE_JAVA_OPTS", "JETLANE_LOG");

    private final Path directory;
    private final Map<String, String> environment;
    private final List<Node> nodes = new CopyOnWriteArrayList<>();

    Processes(String name, Map<String, String> environment) {
        this.directory = Checkout.root().resolve("loadtest/target/runs").resolve(name);
        this.environment = Map.copyOf(environment);
        delete(directory);
        Unchecked.run(() -> Files.createDirectories(directory));
    }

    Path directory() {
        return directory;
    }

    Path data() {
        return directory.resolve("data");
    }

    /** The words are asked for again at each start. */
    Node start(String name, Supplier<List<String>> words) {
        var node = new Node(name, directory.resolve(name + ".log"), () -> command(words.get()));
        nodes.add(node);
        node.start();
        return node;
    }

    ProcessBuilder command(List<String> words) {
        var command = new ProcessBuilder(words).directory(directory.toFile());
        // Settings meant for the user's own installation must not reach this one.
        command.environment().keySet().removeIf(name -> name.startsWith("JETLANE_") && !PASSED_ON.contains(name));
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        command.environment().put("JETLANE_DATA", data().toString());
        command.environment().putAll(environment);
        return command;
    }

    void killAll() {
        nodes.stream().map(Node::beginKill).toList().forEach(Runnable::run);
    }

    @Override
    public void close() {
        killAll();
        delete(data());
    }

    private static void delete(Path folder) {
        if (Files.exists(folder)) {
            Unchecked.run(() -> {
                try (Stream<Path> files = Files.walk(folder)) {
                    for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                        Files.delete(file);
                    }
                }
            });
        }
    }
}
