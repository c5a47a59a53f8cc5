package dev.jetlane.engine.stored;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.jetlane.api.Arrival;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Entries of one shard and commit, as one record of the view's log. Many entries share a signature and a record's
 * overhead, which is what makes commits and restores quick.
 *
 * @param index counts the commit's blocks for this shard, from 0
 */
public record Block(int shard, long stamp, int index, List<Entry> entries) {
    private static final byte FORMAT = 2;
    private static final int HEADER = 1 + Long.BYTES + 2 * Integer.BYTES;

    /** A block of this size fits one of the producer's pooled buffers. */
    private static final int FULL = 240 << 10;

    private static final int SLICE = 1;
    private static final int ROW = 2;
    private static final int STATE = 4;
    private static final int DELETION = 8;
    private static final int FAILURE = 16;
    private static final int REVISION = 32;
    private static final int TIMERS = 64;

    /** At least one block, even for no entries. */
    public static List<Block> of(int shard, long stamp, List<Entry> entries) {
        var blocks = new ArrayList<Block>();
        int from = 0;
        int size = 0;
        for (int i = 0; i < entries.size(); i++) {
            size += entries.get(i).size();
            if (size > FULL && i > from) {
                blocks.add(new Block(shard, stamp, blocks.size(), entries.subList(from, i)));
                from = i;
                size = entries.get(i).size();
            }
        }
        blocks.add(new Block(shard, stamp, blocks.size(), entries.subList(from, entries.size())));
        return blocks;
    }

    public long size() {
        long size = HEADER;
        for (Entry entry : entries) {
            size += entry.size();
        }
        return size;
    }

    public byte[] write() {
        var out = ByteBuffer.allocate((int) size())
                .put(FORMAT)
                .putInt(shard)
                .putLong(stamp)
                .putInt(index);
        entries.forEach(entry -> write(entry, out));
        return Arrays.copyOf(out.array(), out.position());
    }

    public static Block read(byte[] bytes) {
        var in = ByteBuffer.wrap(bytes);
        if (in.get() != FORMAT) {
            throw new IllegalStateException(
                    "Block format %d is from a newer Jetlane; upgrade this member".formatted(bytes[0]));
        }
        var block = new Block(in.getInt(), in.getLong(), in.getInt(), new ArrayList<>());
        while (in.hasRemaining()) {
            block.entries.add(entry(in));
        }
        return block;
    }

    private static void write(Entry entry, ByteBuffer out) {
        int flagsAt = out.position();
        int flags = 0;
        put(entry.key().getBytes(UTF_8), 0, out.put((byte) 0).putLong(entry.stamp()));
        if (entry.slice() != Entry.NO_SLICE) {
            flags |= SLICE;
            out.putLong(entry.slice());
        }
        if (entry.row() != null) {
            flags |= ROW;
            put(entry.row(), Entry.HEADROOM, out);
        }
        if (entry.state() != null) {
            flags |= STATE;
            put(entry.state(), 0, out);
        }
        Entry.Notes notes = entry.notes();
        Arrival deletion = notes.deletion();
        if (deletion != null) {
            flags |= DELETION;
            out.putInt(deletion.partition()).putLong(deletion.offset()).putLong(deletion.timestamp());
        }
        if (notes.failure() != null) {
            flags |= FAILURE;
            put(notes.failure().getBytes(UTF_8), 0, out);
        }
        if (notes.revision() != 0) {
            flags |= REVISION;
            out.putInt(notes.revision());
        }
        if (!notes.timers().isEmpty()) {
            flags |= TIMERS;
            out.putInt(notes.timers().size());
            notes.timers().forEach(timer -> write(timer, out));
        }
        out.put(flagsAt, (byte) flags);
    }

    private static Entry entry(ByteBuffer in) {
        int flags = in.get();
        long stamp = in.getLong();
        return new Entry(
                text(in),
                (flags & SLICE) == 0 ? Entry.NO_SLICE : in.getLong(),
                stamp,
                (flags & ROW) == 0 ? null : bytes(in, Entry.HEADROOM),
                (flags & STATE) == 0 ? null : bytes(in, 0),
                Entry.Notes.of(
                                (flags & DELETION) == 0 ? null : new Arrival(in.getInt(), in.getLong(), in.getLong()),
                                (flags & FAILURE) == 0 ? null : text(in),
                                (flags & REVISION) == 0 ? 0 : in.getInt())
                        .with((flags & TIMERS) == 0 ? List.of() : timers(in)));
    }

    private static void write(Timer timer, ByteBuffer out) {
        put(timer.name().getBytes(UTF_8), 0, out);
        out.putLong(timer.due()).putLong(timer.setAt()).put((byte) (timer.inherited() ? 1 : 0));
        put(requireNonNullElse(timer.failure(), "").getBytes(UTF_8), 0, out);
    }

    private static List<Timer> timers(ByteBuffer in) {
        var timers = new Timer[in.getInt()];
        for (int i = 0; i < timers.length; i++) {
            var timer = new Timer(text(in).intern(), in.getLong(), in.getLong(), in.get() == 1, null);
            String failure = text(in);
            timers[i] = timer.withFailure(failure.isEmpty() ? null : failure);
        }
        return List.of(timers);
    }

    private static void put(byte[] bytes, int from, ByteBuffer out) {
        out.putInt(bytes.length - from).put(bytes, from, bytes.length - from);
    }

    private static byte[] bytes(ByteBuffer in, int headroom) {
        byte[] bytes = new byte[headroom + in.getInt()];
        in.get(bytes, headroom, bytes.length - headroom);
        return bytes;
    }

    private static String text(ByteBuffer in) {
        return new String(bytes(in, 0), UTF_8);
    }
}
