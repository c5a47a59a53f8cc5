package dev.jetlane.views.job;

import dev.jetlane.engine.event.AskedCommand;
import dev.jetlane.engine.shard.ShardGroup;
import dev.jetlane.views.exchange.Signal;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;

/** The commands that wait for one writer, and the answers that wait for its next commit. */
final class CommandQueue {
    /** A command that finds no room is sent again by its caller. */
    private static final int MAX_WAITING = 10_000;

    private final ShardGroup<?> group;
    private final Map<UUID, Signal.Ask> waiting = new LinkedHashMap<>();
    private Map<UUID, AskedCommand.Answer> answers = new HashMap<>();

    CommandQueue(ShardGroup<?> group) {
        this.group = group;
    }

    void add(Signal.Ask ask) {
        if (waiting.size() >= MAX_WAITING) {
            waiting.values().removeIf(old -> old.deadline() < System.currentTimeMillis());
        }
        if (group.decidesCommands() && waiting.size() < MAX_WAITING) {
            waiting.put(ask.request(), ask);
        }
    }

    /** One whose caller has given up is dropped. */
    void decide() {
        if (group.isErasing()) {
            return;
        }
        for (Signal.Ask ask : waiting.values()) {
            long now = System.currentTimeMillis();
            AskedCommand.Answer answer = ask.deadline() < now ? null : group.decide(ask.command(), now);
            if (answer != null) {
                answers.put(ask.request(), answer);
            }
        }
        waiting.clear();
    }

    boolean hasAnswers() {
        return !answers.isEmpty();
    }

    Map<UUID, AskedCommand.Answer> takeAnswers() {
        Map<UUID, AskedCommand.Answer> taken = answers;
        answers = new HashMap<>();
        return taken;
    }
}
