package dev.jetlane.engine.operator;

import static java.util.Objects.requireNonNull;

import dev.jetlane.api.Refusal;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.engine.event.Activity;
import dev.jetlane.engine.event.AskedCommand;
import dev.jetlane.engine.event.Failures;
import dev.jetlane.engine.event.Keys;
import java.util.Map;
import java.util.function.Consumer;

/** Decides one shard's commands, each once, and applies and publishes their events. */
final class CommandDecider<S> {
    private static final int BAD_REQUEST = 400;
    private static final int FAULT = 500;

    private final HandlerRules<S> rules;
    private final Publishing publishing;
    private final Activity activity;
    private final Cells<Consumer<S>, S> cells;
    private final Receipts receipts;
    private final HandlerRunner<S> runner;

    CommandDecider(
            HandlerRules<S> rules,
            ShardSetting setting,
            Cells<Consumer<S>, S> cells,
            Receipts receipts,
            HandlerRunner<S> runner) {
        this.rules = rules;
        this.publishing = setting.publishing();
        this.activity = setting.activity();
        this.cells = cells;
        this.receipts = receipts;
        this.runner = runner;
    }

    AskedCommand.Answer decide(AskedCommand command, long now) {
        AskedCommand.Answer earlier = receipts.find(command.key(), command.id());
        if (earlier != null) {
            return earlier;
        }
        activity.begin(command.key());
        AskedCommand.Answer answer = answer(command, now);
        receipts.keep(command.key(), command.id(), answer, now, now);
        return answer;
    }

    private AskedCommand.Answer answer(AskedCommand command, long now) {
        HandlerRules.Decider<S> decider = rules.deciders.get(command.name());
        if (decider == null) {
            return AskedCommand.Answer.refusing(
                    FAULT, "The view decides %s, and not %s".formatted(rules.deciders.keySet(), command.name()));
        }
        Object asked;
        try {
            Keys.requireUsable(command.key());
            asked = decider.commands().read(command.json());
        } catch (Unreadable e) {
            return AskedCommand.Answer.refusing(BAD_REQUEST, e.reason());
        }
        try {
            Cell<S> cell = cells.touch(command.key());
            // A copy, so that nothing which deciding does to it is kept.
            S seen = cells.copyOf(cell).get();
            Object event = decider.decide().decide(seen == null ? rules.create.create() : seen, asked);
            byte[] json = Output.requireFit(rules.binding.json(requireNonNull(event, "decide gave no event")));
            Object stored = decider.events().read(json);
            var context = new HandlerContext(rules, cell, now, 0, null, false);
            runner.run(cell, context, state -> decider.apply().handle(state, stored, context));
            var headers = Map.of(
                    AskedCommand.NAME_HEADER,
                    command.name(),
                    AskedCommand.ID_HEADER,
                    command.id(),
                    AskedCommand.AUTHOR_HEADER,
                    publishing.author());
            runner.publish(new Output(decider.topic(), command.key(), json, headers, now));
            return new AskedCommand.Answer(AskedCommand.Answer.DECIDED, json);
        } catch (Refusal refusal) {
            return AskedCommand.Answer.refusing(refusal.status(), String.valueOf(refusal.getMessage()));
        } catch (Throwable e) {
            return AskedCommand.Answer.refusing(
                    FAULT,
                    Failures.asUnreadable("Deciding " + command.name(), e).reason());
        }
    }
}
