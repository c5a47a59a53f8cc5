package dev.jetlane.engine.erasure;

import dev.jetlane.binding.RecordCodec;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.event.SourceRecord;
import dev.jetlane.engine.stored.TopicPosition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** A view's erasures, each with a number that is greater than those before it. One thread at a time. */
public final class ErasedKeys {

    private final KeyDigests digests;
    private final RecordCodec records;
    private final Map<Integer, List<Numbered>> byHint = new HashMap<>();
    private final List<Numbered> inOrder = new ArrayList<>();
    private long latest;

    private record Numbered(long number, Erasure erasure) {}

    public ErasedKeys(KeyDigests digests) {
        this(digests, RecordCodec.PLAIN);
    }

    public ErasedKeys(KeyDigests digests, RecordCodec records) {
        this.records = records;
        this.digests = digests;
    }

    /** Takes the erasures in the order of their numbers. A copy of an earlier one changes nothing but {@link #latest}. */
    public void add(long number, Erasure erasure) {
        latest = number;
        List<Numbered> alike = byHint.computeIfAbsent(digests.hint(erasure.subject()), hint -> new ArrayList<>(1));
        if (alike.stream().noneMatch(known -> known.erasure().equals(erasure))) {
            var added = new Numbered(number, erasure);
            alike.add(added);
            inOrder.add(added);
        }
    }

    /** The number of the last erasure, or 0. */
    public long latest() {
        return latest;
    }

    /** Whether the key has an erasure with a greater number than this. */
    public boolean isErasedSince(String key, long number) {
        return of(key).stream().anyMatch(known -> known.number() > number);
    }

    /** No record before this offset is newer than any of the erasures after a number. */
    public long firstAfter(long number, TopicPosition input, int partition) {
        return inOrder.stream()
                .filter(known -> known.number() > number)
                .mapToLong(known -> known.erasure().firstAfter(input, partition))
                .min()
                .orElse(Long.MAX_VALUE);
    }

    /**
     * Whether the item is an erased key's, from before its erasure. One that cannot be read has no key, and is taken for
     * that of every key which its record names.
     */
    public boolean covers(Item<?> item, TopicPosition input) {
        if (item instanceof Item.Event<?> event) {
            return covers(event.key(), item.source(), input);
        }
        return item instanceof Item.Deletion<?> deletion
                ? covers(deletion.key(), item.source(), input)
                : RecordWords.possibleKeys(item.source(), records).anyMatch(key -> covers(key, item.source(), input));
    }

    private boolean covers(String key, SourceRecord record, TopicPosition input) {
        List<Numbered> own = of(key);
        return !own.isEmpty() && own.stream().anyMatch(known -> known.erasure().covers(record, input));
    }

    private List<Numbered> of(String key) {
        List<Numbered> alike = byHint.get(KeyDigests.hint(key));
        if (alike == null) {
            return List.of();
        }
        UUID digest = digests.digest(key);
        return alike.stream()
                .filter(known -> known.erasure().subject().digest().equals(digest))
                .toList();
    }
}
