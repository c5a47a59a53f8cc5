package dev.jetlane.cli;

import dev.jetlane.cli.terminal.Terminal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. Exits 0 on success, 1 on a failure and 2 on wrong usage, with one message on standard error. */
@Command(
        name = "jetlane",
        description = "Live state from event topics, served by versioned services.",
        footer = "%nStart with 'jetlane up'. 'jetlane COMMAND --help' lists a command's options.")
public final class Jetlane {
    /** Options that a variable can set: {@code --kafka-port} is {@code JETLANE_KAFKA_PORT}. */
    private static final Set<String> FROM_ENVIRONMENT = Set.of(
            "--url",
            "--ca-cert",
            "--data",
            "--kafka",
            "--kafka-config",
            "--schema-registry",
            "--namespace",
            "--bind",
            "--cluster",
            "--cluster-port",
            "--port",
            "--tls-cert",
            "--tls-key",
            "--cors-origin",
            "--oidc-issuer",
            "--oidc-audience",
            "--kafka-port",
            "--advertise",
            "--broker-config");

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    public static void main(String[] arguments) {
        Terminal.useUtf8();
        System.exit(execute(arguments));
    }

    /** Runs one command in this process, and returns its exit code. */
    public static int execute(String... arguments) {
        List<String> words = arguments.length == 0 ? List.of("--help") : withUrlLast(List.of(arguments));
        return commandLine(words.get(0)).execute(words.toArray(String[]::new));
    }

    /** The innermost subcommand takes {@code --url}, but people also type it first. */
    private static List<String> withUrlLast(List<String> arguments) {
        var words = new ArrayList<>(arguments);
        for (int at = 0; at < Math.min(2, words.size() - 1) && !words.contains("--"); at++) {
            if (words.get(at).equals("--url") || words.get(at).startsWith("--url=")) {
                int length = words.get(at).equals("--url") ? 2 : 1;
                Collections.rotate(words.subList(at, words.size()), -length);
                if (Collections.indexOfSubList(words, List.of("webhooks", "create")) == 0) {
                    // That command's own --url is the receiver.
                    int moved = words.size() - length;
                    words.set(moved, words.get(moved).replaceFirst("--url", "--gateway"));
                }
                break;
            }
        }
        return words;
    }

    /** Holds only the named subcommand, since describing the others takes longer than most commands run. */
    static CommandLine commandLine(String name) {
        var commandLine = new CommandLine(new Jetlane());
        commandLine
                .getCommandSpec()
                .version("Jetlane " + Jetlane.class.getPackage().getImplementationVersion());
        Commands.namedOrAll(name).forEach(entry -> commandLine.addSubcommand(entry.name(), entry.load()));
        return commandLine
                .registerConverter(Duration.class, Durations::parse)
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(110)
                .setUsageHelpLongOptionsMaxWidth(32)
                .setDefaultValueProvider(Jetlane::fromEnvironment)
                .setParameterExceptionHandler((wrong, arguments) -> reportUsage(wrong))
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    Terminal.report(failure);
                    return CommandLine.ExitCode.SOFTWARE;
                });
    }

    private static @Nullable String fromEnvironment(ArgSpec argument) {
        if (!(argument instanceof OptionSpec option) || !FROM_ENVIRONMENT.contains(option.longestName())) {
            return null;
        }
        String value = System.getenv(
                "JETLANE_" + option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT));
        return value == null || value.isBlank() ? null : value;
    }

    private static int reportUsage(ParameterException wrong) {
        String command = wrong.getCommandLine().getCommandSpec().qualifiedName();
        String problem = wrong.getMessage() + ".";
        if (wrong instanceof UnmatchedArgumentException unmatched) {
            if (!unmatched.isUnknownOption()
                    && !wrong.getCommandLine().getSubcommands().isEmpty()) {
                problem = "There is no command '%s'."
                        .formatted(unmatched.getUnmatched().get(0));
            }
            problem += unmatched.getSuggestions().stream()
                    .limit(1)
                    .map(" Did you mean '%s'?"::formatted)
                    .collect(Collectors.joining());
        }
        Terminal.note("%s See '%s --help'.".formatted(problem, command));
        return CommandLine.ExitCode.USAGE;
    }
}
