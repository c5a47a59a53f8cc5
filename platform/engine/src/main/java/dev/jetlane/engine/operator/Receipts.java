package dev.jetlane.engine.operator;

import dev.jetlane.engine.event.AskedCommand;
import dev.jetlane.engine.stored.Entry;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The answers that commands got, so that one which is sent again gets the same and is not decided twice. */
final class Receipts {
    static final long KIND = 1;

    private static final long CALLERS_AGE = Duration.ofDays(1).toMillis();

    /** Longer than a request may go on sending its command. */
    private static final long OWN_AGE = Duration.ofMinutes(1).toMillis();

    private final PlainEntries entries;
    private final Schedule expiry = new Schedule();

    Receipts(EntryTally tally) {
        entries = new PlainEntries(KIND, tally);
    }

    AskedCommand.@Nullable Answer find(String key, String id) {
        byte[] stored = entries.state(name(key, id));
        return stored == null
                ? null
                : new AskedCommand.Answer(
                        ByteBuffer.wrap(stored).getShort(Long.BYTES),
                        Arrays.copyOfRange(stored, Long.BYTES + Short.BYTES, stored.length));
    }

    /** Keeps nothing for a command so old that it cannot come again. */
    void keep(String key, String id, AskedCommand.Answer answer, long decidedAt, long now) {
        long until = decidedAt + (id.startsWith(AskedCommand.CALLERS) ? CALLERS_AGE : OWN_AGE);
        if (until > now) {
            entries.put(
                    name(key, id),
                    ByteBuffer.allocate(Long.BYTES + Short.BYTES + answer.body().length)
                            .putLong(until)
                            .putShort((short) answer.status())
                            .put(answer.body())
                            .array());
        }
    }

    private static String name(String key, String id) {
        return id + "\n" + key;
    }

    /** An id has no line feed, since it comes from a header or from us. */
    static String keyIn(String name) {
        return name.substring(name.indexOf('\n') + 1);
    }

    long nextExpiry() {
        return expiry.next();
    }

    void prepare(long stamp, Changes changes) {
        expiry.dueBy(stamp).stream()
                .filter(name -> !entries.changedKeys().contains(name))
                .forEach(entries::remove);
        entries.prepare(stamp, changes);
    }

    void store(Entry entry) {
        expiry.move(entry.key(), until(entries.store(entry)), until(entry));
    }

    private static long until(@Nullable Entry entry) {
        return entry == null || entry.state() == null
                ? Long.MAX_VALUE
                : ByteBuffer.wrap(entry.state()).getLong();
    }

    void release() {
        entries.release();
    }

    Stream<Supplier<@Nullable Entry>> entries() {
        return entries.entries();
    }
}
