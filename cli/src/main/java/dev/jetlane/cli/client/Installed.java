package dev.jetlane.cli.client;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files of this installation, and how its user types a command. The launcher sets the properties. */
public final class Installed {
    private Installed() {}

    public static Path file(String name) {
        return Path.of(requireNonNull(System.getProperty("jetlane.home"), "Start Jetlane with bin/jetlane"))
                .resolve(name);
    }

    public static Path launcher() {
        return file("bin/jetlane");
    }

    /** A line to paste into a shell. The command is written as it is, and the arguments are quoted. */
    public static String commandLine(String command, List<String> arguments) {
        return Stream.concat(
                        Stream.of(quoted(System.getProperty("jetlane.command", "jetlane")), command),
                        arguments.stream().map(Installed::quoted))
                .collect(Collectors.joining(" "));
    }

    public static String quoted(String word) {
        return word.matches("[\\w./:=,@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
