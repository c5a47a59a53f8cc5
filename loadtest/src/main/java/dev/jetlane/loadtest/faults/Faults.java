package dev.jetlane.loadtest.faults;

import static java.util.Objects.requireNonNull;

import dev.jetlane.loadtest.bench.harness.Options;
import dev.jetlane.loadtest.stack.Stack;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.slf4j.LoggerFactory;

/** The command {@code loadtest/faults [CASE...] [--times N]}. With no case named, it runs them all. */
public final class Faults {
    private static final Map<String, Consumer<Stage>> CASES = new LinkedHashMap<>();

    // Those that leave the shared stack as they found it come first.
    static {
        CASES.put("handlers", HandlerFaults::hangThrowAndBadJars);
        CASES.put("overload", Overload::tenTimesTooMuch);
        CASES.put("stalled", HeavyQueries::readersThatDoNotRead);
        CASES.put("classes", Leaks::sameNamesAndFiftyDeploys);
        CASES.put("gateway", GatewayFaults::killAndStop);
        CASES.put("revoke", Revocation::whileAGatewayIsFrozen);
        CASES.put("kill", Kills::eitherOfTwo);
        CASES.put("kill-twice", Kills::againWhileJobsRestart);
        CASES.put("join-leave", Membership::joinLeaveAndRestartInTurn);
        CASES.put("freeze", Membership::freezeAndWake);
        CASES.put("broker-down", BrokerOutage::thirtySeconds);
        CASES.put("forgery", Forgery::intoOwnTopics);
        CASES.put("broker-crash", BrokerCrash::duringCommits);
        CASES.put("million", MillionRows::joinKillAndLeave);
        CASES.put("kill-moving", MillionRows::killWhileRowsMove);
        CASES.put("queries", HeavyQueries::twentySortsAndACrossJoin);
        CASES.put("memory", ShortMemory::pauseAndResume);
        CASES.put("restart", FullRestart::ofSeparateRoles);
        CASES.put("restart-trimmed", FullRestart::afterOldRecordsWereDeleted);
        CASES.put("pipelines", PipelineFaults::killEachAndBoth);
        CASES.put("last-stock", LastStock::sellThroughKills);
        CASES.put("unpaid", UnpaidOrders::announceThroughKills);
        CASES.put("split", NetworkSplit::splitAndHeal);
    }

    private Faults() {}

    public static void main(String[] arguments) {
        List<String> words = List.of(arguments);
        List<String> named =
                words.stream().takeWhile(word -> !word.startsWith("--")).toList();
        int times;
        try {
            if (!CASES.keySet().containsAll(named)) {
                throw new IllegalArgumentException("The cases are " + String.join(", ", CASES.keySet()));
            }
            var options = new Options(words.subList(named.size(), words.size()));
            times = options.number("times", 1);
            options.requireAllRead();
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage() + "\nUsage: loadtest/faults [CASE...] [--times N] [--no-build]");
            System.exit(2);
            return;
        }
        var failed = new ArrayList<String>();
        try (var stage = new Stage(Stack::named)) {
            for (int i = 0; i < times; i++) {
                for (String name : named.isEmpty() ? CASES.keySet() : named) {
                    if (!passes(name, stage)) {
                        failed.add(name);
                    }
                }
            }
        }
        System.out.println(failed.isEmpty() ? "All passed" : "Failed: " + String.join(", ", failed));
        System.exit(failed.isEmpty() ? 0 : 1);
    }

    private static boolean passes(String name, Stage stage) {
        System.out.println(name);
        Instant start = Instant.now();
        try {
            requireNonNull(CASES.get(name)).accept(stage);
            System.out.printf(
                    "  passed in %d s%n", Duration.between(start, Instant.now()).toSeconds());
            return true;
        } catch (RuntimeException | AssertionError e) {
            LoggerFactory.getLogger(Faults.class).error("{} failed", name, e);
            System.out.printf("  FAILED; the logs are in %s%n", stage.logs());
            stage.clear();
            return false;
        }
    }
}
