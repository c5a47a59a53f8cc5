package dev.jetlane.loadtest.stack;

import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Finds the checkout that these classes were built in, and what the build has left there. */
public final class Checkout {
    private Checkout() {}

    public static Path root() {
        for (Path folder = Unchecked.call(() -> locationOf(Checkout.class));
                folder != null;
                folder = folder.getParent()) {
            if (Files.exists(folder.resolve("loadtest/pom.xml"))) {
                return folder;
            }
        }
        throw new IllegalStateException("The load tests run only from a checkout of Jetlane");
    }

    /** The built jar of a module. */
    public static Path jar(String module) {
        return built(folder(module) + "/target/" + module + ".jar");
    }

    /** A module's folder, whichever group it is in. */
    public static Path folder(String module) {
        return Stream.of("", "sdk", "platform", "examples")
                .map(group -> root().resolve(group).resolve(module))
                .filter(folder -> Files.exists(folder.resolve("pom.xml")))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no module " + module));
    }

    /** The packaged {@code jetlane} command, which never builds. Its classes are cached, as they are in the image. */
    public static synchronized Path launcher() {
        Path launcher = built("cli/target/jetlane/bin/jetlane");
        // Each build removes the cache.
        String archive = "server-" + System.getProperty("java.version");
        String[] cached = root().resolve("cli/target/jetlane/cache").toFile().list();
        if (cached == null || Stream.of(cached).noneMatch(name -> name.startsWith(archive))) {
            var command = new ProcessBuilder(launcher.toString(), "cache-classes");
            command.environment().put("JAVA_HOME", System.getProperty("java.home"));
            Command.run(command).succeeded();
        }
        return launcher;
    }

    /** The jar or folder that a class was loaded from. */
    static Path locationOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }

    /** A program of the JDK that runs this code. */
    /** A file or folder that {@code loadtest/outside/install} has fetched. */
    public static Path outside(String path) {
        Path found = root().resolve("loadtest/outside/target").resolve(path);
        if (!Files.exists(found)) {
            throw new IllegalStateException(found + " is missing; run loadtest/outside/install");
        }
        return found;
    }

    static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    private static Path built(String path) {
        Path file = root().resolve(path);
        if (!Files.exists(file)) {
            throw new IllegalStateException("%s is missing; run mvn package".formatted(file));
        }
        return file;
    }
}
