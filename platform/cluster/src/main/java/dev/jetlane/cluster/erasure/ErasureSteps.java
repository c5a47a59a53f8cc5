package dev.jetlane.cluster.erasure;

import static java.util.Objects.requireNonNull;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.control.ControlState;
import dev.jetlane.cluster.units.ActiveVersion;
import dev.jetlane.cluster.units.FoldUnit;
import dev.jetlane.cluster.units.Publishers;
import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.Broker;
import dev.jetlane.threads.Waiting;
import dev.jetlane.views.erasure.ErasureOrders;
import dev.jetlane.views.erasure.TopicCut;
import dev.jetlane.views.layout.ViewTopics;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * The supervisor's work on erasures. Each step blocks, serves all erasures that wait for it, and may be run again after a
 * failure at any point. One that meets a deploy or a switch fails, since what it has done may not cover the newcomer.
 */
public final class ErasureSteps {

    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Duration LONGEST_REWRITE = Duration.ofMinutes(30);

    // A purge writes all states again, so it rests for some multiple of what it took.
    private static final int REST_FACTOR = 10;
    private static final Duration LONGEST_REST = Duration.ofMinutes(10);

    private final HazelcastInstance member;
    private final Broker broker;
    private final Control control;
    private final ViewCatalog views;
    private final Map<String, Long> restsUntil = new ConcurrentHashMap<>();

    public ErasureSteps(HazelcastInstance member, Broker broker, Control control, ViewCatalog views) {
        this.member = member;
        this.broker = broker;
        this.control = control;
        this.views = views;
    }

    /** The name of the supervisor's goal. */
    public static String applying(String view) {
        return "erasing from " + view;
    }

    /** Takes the keys out of every version, its dead letters, and the views on it. */
    public void apply(String view) {
        ControlState state = control.refresh();
        ErasureProgress progress = ErasureProgress.of(state, view);
        if (progress.applied() >= progress.recorded()) {
            return;
        }
        ViewFamily family = ViewFamily.of(state, view);
        awaitEach(view, family, family.versions(), unit -> orders(unit).erase(progress.recorded()), PATIENCE);
        // No version writes a letter for these keys any more, and a sift moves all others behind this cut.
        TopicCut letters = TopicCut.atEnd(broker, broker.namespace().deadLetterTopic(view));
        family.versions().forEach(unit -> views.engine().letters(unit.viewId()).sift());
        awaitDerived(family);
        requireSame(control.refresh(), view, family);
        letters.delete(broker);
        new ErasureProgress(0, progress.recorded(), 0).store(control, view);
    }

    /** Has all that is still there written again, and deletes what lies before that. It does nothing while it rests. */
    public void purge(String view) {
        long began = System.nanoTime();
        if (began - restsUntil.getOrDefault(view, began) < 0) {
            return;
        }
        ControlState state = control.refresh();
        ErasureProgress progress = ErasureProgress.of(state, view);
        if (progress.purged() < progress.applied()) {
            purge(state, view, ViewFamily.of(state, view));
            new ErasureProgress(0, 0, progress.applied()).store(control, view);
            long now = System.nanoTime();
            restsUntil.put(view, now + Math.min(LONGEST_REST.toNanos(), REST_FACTOR * (now - began)));
        }
    }

    private void purge(ControlState state, String view, ViewFamily family) {
        // A view that was deployed since may have read the keys' old rows.
        awaitDerived(family);
        List<FoldUnit> running = family.roles().keySet().stream()
                .filter(unit -> !orders(unit).isEmpty())
                .toList();
        var cuts = new HashMap<TopicCut, List<? extends FoldUnit>>();
        for (FoldUnit unit : running) {
            if (state.get(Publishers.HANDOVERS, unit.name()).isPresent()) {
                throw Refused.unavailable("The view '%s' is being switched", unit.name());
            }
            cuts.put(TopicCut.ofBlocks(broker, unit.viewId()), List.of());
            cuts.put(TopicCut.atEnd(broker, new ViewTopics(broker.namespace(), unit.viewId()).loop()), List.of(unit));
            if (ActiveVersion.is(state, unit)) {
                cuts.put(
                        TopicCut.atEnd(broker, ViewTopics.changesOf(broker.namespace(), unit.name())),
                        family.readersOf(unit.name()));
            }
        }
        long order = ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
        awaitEach(
                view,
                family,
                running,
                unit -> orders(unit)
                        .rewrite(order, requireNonNull(family.roles().get(unit))),
                LONGEST_REWRITE);
        // A reader that had not come so far would miss deletions.
        cuts.forEach((cut, readers) -> readers.forEach(reader -> await(
                reader, views.engine().waits(reader.viewId()).reflects(cut.topic(), cut.lastOffsets(), PATIENCE))));
        requireSame(control.refresh(), view, family);
        cuts.keySet().forEach(cut -> cut.delete(broker));
        requireSame(control.refresh(), view, family);
    }

    private ErasureOrders orders(FoldUnit unit) {
        return new ErasureOrders(member, unit.viewId());
    }

    private void awaitDerived(ViewFamily family) {
        family.derived().forEach(unit -> await(unit, views.catchesUpWithSources(unit, PATIENCE)));
    }

    /** Asks all of them each time, so that one which is stuck holds up no other. */
    private void awaitEach(
            String view, ViewFamily family, List<FoldUnit> units, Predicate<FoldUnit> done, Duration patience) {
        var left = new ArrayList<>(units);
        BooleanSupplier allDone = () -> {
            requireSame(control.state(), view, family);
            left.removeIf(done);
            return left.isEmpty();
        };
        if (!Waiting.until(allDone, patience)) {
            throw late(left.get(0));
        }
    }

    private static void await(FoldUnit unit, CompletableFuture<Void> reached) {
        if (reached.handle((done, failure) -> failure != null).join()) {
            throw late(unit);
        }
    }

    private static Refused late(FoldUnit unit) {
        return Refused.timedOut("It waits for the %s; see its status, or undeploy it", unit);
    }

    private static void requireSame(ControlState state, String view, ViewFamily family) {
        if (!ViewFamily.of(state, view).equals(family)) {
            throw Refused.unavailable("The versions of '%s', or of a view on it, have changed meanwhile", view);
        }
    }
}
