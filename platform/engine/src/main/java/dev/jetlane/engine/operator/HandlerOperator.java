package dev.jetlane.engine.operator;

import static java.util.Objects.requireNonNull;

import dev.jetlane.api.Refusal;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.engine.event.Activity;
import dev.jetlane.engine.event.AskedCommand;
import dev.jetlane.engine.event.Failures;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.event.Keys;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.stored.Entry;
import dev.jetlane.engine.stored.OverdueTimers;
import dev.jetlane.engine.stored.Timer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One state for each key, which handlers, timers and commands change. It is always careful, and so never rewinds. */
public final class HandlerOperator<S> implements Operator<Object> {
    private static final int BAD_REQUEST = 400;
    private static final int FAULT = 500;

    private final HandlerRules<S> rules;
    private final Publishing publishing;
    private final Activity activity;
    private final EntryTally tally = new EntryTally();
    private final Cells<Consumer<S>, S> cells;
    private final Receipts receipts = new Receipts(tally);
    private final HandlerTimers timers;
    private List<Output> outputs = new ArrayList<>();
    private Frontier frontier = Frontier.START;
    private long restUntil = Long.MIN_VALUE;
    private @Nullable Boolean retryFailures;

    public HandlerOperator(HandlerRules<S> rules, ShardSetting setting) {
        this.rules = rules;
        this.publishing = setting.publishing();
        this.activity = setting.activity();
        this.timers = new HandlerTimers(publishing);
        this.cells = new Cells<>(rules.folder(), tally);
    }

    @Override
    public void apply(Item<Object> item, Care care, long now) {
        var event = (Item.Event<Object>) item;
        SourceRecord record = event.source();
        boolean decided = event.branch() >= rules.firstDecision;
        if (decided && care != Care.AGAIN && hasDecided(record)) {
            return;
        }
        activity.begin(event.key());
        // Whoever decided an event has emitted for it.
        boolean muted = (decided && record.headers().containsKey(AskedCommand.AUTHOR_HEADER))
                || !publishing.active()
                || care == Care.AGAIN
                || (care != Care.REPLAY && publishing.wasSeen(event.key(), record));
        Cell<S> cell = cells.touch(event.key());
        var context = new HandlerContext(rules, cell, event.time(), event.nanos(), record, muted);
        run(cell, context, state -> rules.handlers.get(event.branch()).handle(state, event.value(), context));
        String id = decided ? record.headers().get(AskedCommand.ID_HEADER) : null;
        if (id != null) {
            receipts.keep(
                    event.key(),
                    id,
                    new AskedCommand.Answer(AskedCommand.Answer.DECIDED, requireNonNull(record.value())),
                    record.timestamp(),
                    now);
        }
    }

    @Override
    public boolean hasDecided(SourceRecord record) {
        return publishing.author().equals(record.headers().get(AskedCommand.AUTHOR_HEADER));
    }

    @Override
    public String keyOf(Entry entry) {
        return entry.slice() == Receipts.KIND ? Receipts.keyIn(entry.key()) : entry.key();
    }

    private void run(Cell<S> cell, HandlerContext context, Consumer<S> handler) {
        cells.changeCarefully(cell, before -> {
            S state = before == null ? rules.create.create() : before;
            handler.accept(state);
            return state;
        });
        if (context.deleted) {
            cell.state = null;
            cell.copy = null;
        }
        cell.notes = Entry.Notes.NONE.with(context.deleted ? List.of() : context.timers);
        if (!context.isMuted()) {
            outputs.addAll(context.outputs);
        }
    }

    @Override
    public boolean decidesCommands() {
        return publishing.active() && !rules.deciders.isEmpty();
    }

    @Override
    public AskedCommand.Answer decide(AskedCommand command, long now) {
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
            run(cell, context, state -> decider.apply().handle(state, stored, context));
            var headers = Map.of(
                    AskedCommand.NAME_HEADER,
                    command.name(),
                    AskedCommand.ID_HEADER,
                    command.id(),
                    AskedCommand.AUTHOR_HEADER,
                    publishing.author());
            outputs.add(new Output(decider.topic(), command.key(), json, headers, now));
            return new AskedCommand.Answer(AskedCommand.Answer.DECIDED, json);
        } catch (Refusal refusal) {
            return AskedCommand.Answer.refusing(refusal.status(), String.valueOf(refusal.getMessage()));
        } catch (Throwable e) {
            return AskedCommand.Answer.refusing(
                    FAULT,
                    Failures.asUnreadable("Deciding " + command.name(), e).reason());
        }
    }

    @Override
    public long waitsUntil() {
        return Math.min(timers.next(), receipts.nextExpiry());
    }

    @Override
    public void advance(Frontier reached) {
        frontier = reached;
    }

    @Override
    public boolean isDue() {
        long through = frontier.readThrough();
        return retryFailures != null
                || (through > restUntil
                        && (timers.next() <= HandlerTimers.firesUpTo(frontier) || receipts.nextExpiry() <= through));
    }

    @Override
    public void revisitFailures(boolean retry) {
        retryFailures = tally.counts().failures() == 0 ? null : retry;
    }

    @Override
    public void prepare(long stamp, Changes changes) {
        if (retryFailures != null) {
            revisit(retryFailures, stamp, changes);
        }
        boolean fired = false;
        for (String key : timers.dueKeys(frontier)) {
            fired |= fire(cells.touch(key));
        }
        // What is due but was stored too lately waits for the frontier to move.
        restUntil = fired ? Long.MIN_VALUE : frontier.readThrough();
        for (Cell<S> cell : cells.touched()) {
            if (cell.changed) {
                activity.begin(cell.key);
                List<Timer> stored = HandlerTimers.storedAt(stamp, cell.notes.timers());
                changes.entries()
                        .add(ViewOperator.entry(
                                rules.folder(),
                                cell.key,
                                stamp,
                                cells.encode(cell),
                                cell.state,
                                Entry.Notes.NONE.with(stored)));
            }
        }
        receipts.prepare(stamp, changes);
        changes.outputs().addAll(outputs);
    }

    private void revisit(boolean retry, long stamp, Changes changes) {
        for (Cell<S> cell : List.copyOf(cells.all())) {
            if (cell.stored != null
                    && cell.stored.notes().timers().stream().anyMatch(timer -> timer.failure() != null)) {
                List<Timer> own = cells.touch(cell.key).notes.timers();
                cell.notes = Entry.Notes.NONE.with(own.stream()
                        .filter(timer -> retry || timer.failure() == null)
                        .map(timer -> timer.withFailure(null))
                        .toList());
                cell.changed = true;
            }
        }
        cells.revisitFailures(retry, stamp, changes.entries());
    }

    /** Fires the key's timers in the order in which they are due, and returns whether there were any. */
    private boolean fire(Cell<S> cell) {
        boolean fired = false;
        for (Timer timer = HandlerTimers.reached(cell.notes, frontier);
                timer != null;
                timer = HandlerTimers.reached(cell.notes, frontier)) {
            Timer own = timer;
            fired = true;
            activity.begin(cell.key);
            var context = new HandlerContext(
                    rules, cell, own.due(), 0, null, !publishing.active() || timers.wasFired(cell.key, own));
            context.cancel(own.name());
            try {
                // A version that was carried over may have timers, and no handler for them.
                run(
                        cell,
                        context,
                        state -> Optional.ofNullable(rules.timer)
                                .ifPresent(handler -> handler.handle(state, own.name(), context)));
            } catch (Unreadable e) {
                String failure = "The timer '%s' failed. %s".formatted(own.name(), e.reason());
                cell.notes = Entry.Notes.NONE.with(cell.notes.timers().stream()
                        .map(one -> one.equals(own) ? one.withFailure(failure) : one)
                        .toList());
                cell.changed = true;
            }
        }
        return fired;
    }

    @Override
    public void settle(long stamp, Changes changes) {
        retryFailures = null;
        changes.entries().forEach(entry -> changes.stored(take(entry), entry));
        rewind();
    }

    private @Nullable Entry take(Entry entry) {
        if (entry.slice() == Receipts.KIND) {
            receipts.store(entry);
            return null;
        }
        Entry before = cells.store(entry);
        timers.replace(before, entry);
        return before;
    }

    @Override
    public void rewind() {
        cells.release();
        receipts.release();
        outputs = new ArrayList<>();
    }

    @Override
    public void restore(Entry entry) {
        take(entry);
    }

    @Override
    public Stream<Supplier<@Nullable Entry>> entries() {
        return Stream.concat(cells.all().stream(), receipts.entries());
    }

    @Override
    public EntryTally tally() {
        return tally;
    }

    @Override
    public long nextTimer() {
        return timers.next();
    }

    @Override
    public @Nullable OverdueTimers overdueTimers(long moment) {
        return timers.overdue(moment, key -> requireNonNull(cells.stored(key)));
    }
}
