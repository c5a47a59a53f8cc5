package dev.jetlane.binding.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/**
 * Stores the states of one class. Every method throws {@link StateFault}. Thread-safe.
 *
 * <p>A state is a mark, a checksum of its class's layout, and its values in that layout's order. Bytes of another layout
 * are refused. A class that this format cannot keep, which only a jar deployed before the check may have, stays in
 * {@link CborStates}.
 */
public final class StateFormat {
    /** No CBOR begins with it. */
    private static final byte MARK = (byte) 0xFF;

    private static final int HEADER_LENGTH = 1 + Integer.BYTES;

    private final KnownComparators comparators = new KnownComparators();
    private final CborStates cbor;
    private final byte[] header = new byte[HEADER_LENGTH];
    private final @Nullable ValueShape shape;
    private final @Nullable StateFault unkeepable;

    /** @param create makes an empty state, where there is such a thing */
    public StateFormat(Class<?> type, @Nullable Supplier<?> create) {
        cbor = new CborStates(type, create);
        ValueShape found = null;
        StateFault fault = null;
        try {
            var finder = new ShapeFinder(type, create, comparators);
            ValueShape candidate = finder.find();
            var checksum = new CRC32();
            checksum.update(finder.layout().getBytes(UTF_8));
            ByteBuffer.wrap(header).put(MARK).putInt((int) checksum.getValue());
            if (create != null) {
                candidate.write(create.get(), new StateOutput());
            }
            found = candidate;
        } catch (StateFault e) {
            fault = e;
        } catch (RuntimeException | LinkageError e) {
            fault = new StateFault("cannot be examined: " + e);
        }
        shape = found;
        unkeepable = fault;
    }

    public void check() {
        requireShape();
    }

    public byte[] write(Object state) {
        if (shape == null) {
            return cbor.write(state);
        }
        var out = new StateOutput();
        out.raw(header);
        shape.write(state, out);
        return out.toBytes();
    }

    public Object read(byte[] bytes) {
        if (bytes.length == 0 || bytes[0] != MARK) {
            return cbor.read(bytes);
        }
        if (shape == null
                || bytes.length < HEADER_LENGTH
                || !Arrays.equals(bytes, 0, HEADER_LENGTH, header, 0, HEADER_LENGTH)) {
            throw new StateFault("was stored by a class with other fields; give the view a new version");
        }
        var in = new StateInput(bytes, HEADER_LENGTH);
        Object state;
        try {
            state = shape.read(in, null);
        } catch (StateFault fault) {
            throw fault;
        } catch (RuntimeException e) {
            throw new StateFault("cannot be restored: " + e);
        }
        if (state == null || !in.isAtEnd()) {
            throw new StateFault("cannot be restored: its bytes are damaged");
        }
        return state;
    }

    /** Reads what another version's format wrote. */
    public Object carriedFrom(StateFormat old, byte[] bytes) {
        Object state = old.read(bytes);
        try {
            return requireNonNull(requireShape().adopt(state, null, new Adoption(old.comparators)));
        } catch (ClassCastException | NullPointerException e) {
            throw new StateFault("holds an element that the new version's collection refuses: " + e);
        }
    }

    private ValueShape requireShape() {
        if (shape == null) {
            throw requireNonNull(unkeepable);
        }
        return shape;
    }
}
