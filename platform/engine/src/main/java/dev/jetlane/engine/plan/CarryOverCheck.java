package dev.jetlane.engine.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.jetlane.api.spec.EventsSpec;
import dev.jetlane.api.spec.FoldSpec;
import dev.jetlane.api.spec.Format;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.engine.event.EventReader;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.operator.Folder;
import dev.jetlane.engine.operator.LatestFolder;
import dev.jetlane.engine.stored.Entry;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.NullNode;

/**
 * Tells whether a new version can go on from an old one's rows. Their code cannot be compared, so what it does to sample
 * events is: both must give the same keys and, where a row is the latest event's, the same times and rows.
 */
public final class CarryOverCheck {
    private static final long PROBE_TIME =
            Instant.parse("2020-02-03T04:05:06.789Z").toEpochMilli();

    private CarryOverCheck() {}

    /** What a version makes of a sample. */
    private record Outcome(String key, long time, @Nullable JsonNode row) {}

    /** Throws {@link Unreadable}, naming the difference. */
    public static void require(Plan<?> old, Plan<?> next, List<SourceRecord> samples) {
        boolean compared = false;
        for (SourceRecord sample : samples) {
            Map<String, Outcome> earlier = outcomes(old, sample);
            for (Map.Entry<String, Outcome> later : outcomes(next, sample).entrySet()) {
                Outcome before = earlier.get(later.getKey());
                if (before != null) {
                    requireSame(before, later.getValue());
                    compared = true;
                }
            }
        }
        if (!compared) {
            throw new Unreadable(
                    "The topic holds no event that both can read, so their keys cannot be compared; publish one, and try again");
        }
    }

    private static void requireSame(Outcome before, Outcome after) {
        if (!before.key().equals(after.key())) {
            throw new Unreadable("It must use the same keys, but gives the key '%s' where there was '%s'"
                    .formatted(after.key(), before.key()));
        }
        if (before.row() != null
                && after.row() != null
                && (before.time() != after.time() || !before.row().equals(after.row()))) {
            throw new Unreadable(
                    "It makes other rows or times from the same events, and the rows of latest events cannot be made again");
        }
    }

    /** By the path of each item. */
    private static <E> Map<String, Outcome> outcomes(Plan<E> plan, SourceRecord sample) {
        var items = new ArrayList<Item<E>>();
        plan.inputs().get(sample.input()).read(sample, new EventReader.Reading(1, Long.MAX_VALUE / 2, false), items);
        var outcomes = new HashMap<String, Outcome>();
        for (Item<E> item : items) {
            if (item instanceof Item.Event<E> event) {
                outcomes.compute(event.source().item(), (path, none) -> outcome(plan, event));
            }
        }
        return outcomes;
    }

    private static <E> @Nullable Outcome outcome(Plan<E> plan, Item.Event<E> event) {
        Folder<E, ?> folder = plan.operation() instanceof Operation.Rows<E> rows ? rows.folder() : null;
        if (!(folder instanceof LatestFolder)) {
            return new Outcome(event.key(), event.time(), null);
        }
        try {
            byte[] row = rowOf(folder, event);
            JsonNode tree = row == null
                    ? NullNode.getInstance()
                    : JsonMapper.shared().readTree(row, Entry.HEADROOM, row.length - Entry.HEADROOM);
            return new Outcome(event.key(), event.time(), tree);
        } catch (RuntimeException refused) {
            return null;
        }
    }

    private static <E, S> byte @Nullable [] rowOf(Folder<E, S> folder, Item.Event<E> event) {
        return folder.row(requireNonNull(folder.add(null, event)));
    }

    /** Made-up events with another value in each field, for a topic that has lost its own. */
    public static List<SourceRecord> probes(FoldSpec old, FoldSpec next) {
        var probes = new ArrayList<SourceRecord>();
        for (String topic : old.topics()) {
            for (String prefix : List.of("", " Ab-")) {
                var fields = new TreeMap<String, Object>();
                for (EventsSpec<?> events : Stream.concat(old.inputs().stream(), next.inputs().stream())
                        .toList()) {
                    if (events.topic().equals(topic) && events.format().first() instanceof Format.Json<?> json) {
                        fill(fields, json.type(), prefix, new AtomicInteger(100 * fields.size()), 0);
                    }
                }
                probes.add(new SourceRecord(
                        old.topics().indexOf(topic),
                        0,
                        0,
                        0,
                        PROBE_TIME,
                        "probe".getBytes(UTF_8),
                        JsonMapper.shared().writeValueAsBytes(fields)));
            }
        }
        return probes;
    }

    private static void fill(
            Map<String, Object> fields, Class<?> type, String prefix, AtomicInteger numbers, int depth) {
        if (!type.isRecord() || depth > 3) {
            return;
        }
        for (RecordComponent component : type.getRecordComponents()) {
            JsonProperty renamed = component.getAccessor().getAnnotation(JsonProperty.class);
            Object value =
                    valueOf(MethodType.methodType(component.getType()).wrap().returnType(), prefix, numbers, depth);
            if (value != null) {
                fields.putIfAbsent(
                        renamed == null || renamed.value().isEmpty() ? component.getName() : renamed.value(), value);
            }
        }
    }

    private static @Nullable Object valueOf(Class<?> type, String prefix, AtomicInteger numbers, int depth) {
        int number = numbers.incrementAndGet();
        if (type.isRecord()) {
            var nested = new TreeMap<String, Object>();
            fill(nested, type, prefix, numbers, depth + 1);
            return nested;
        } else if (type == String.class) {
            return prefix + number;
        } else if (Number.class.isAssignableFrom(type)) {
            return number;
        } else if (type == Instant.class) {
            return Instant.ofEpochMilli(PROBE_TIME + number).toString();
        } else if (type.isEnum()) {
            return Stream.of(type.getEnumConstants()).findFirst().orElse(null);
        }
        return type == Boolean.class ? true : Collection.class.isAssignableFrom(type) ? List.of() : null;
    }
}
