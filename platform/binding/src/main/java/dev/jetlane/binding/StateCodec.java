package dev.jetlane.binding;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;

/** Stores a fold's state as CBOR, by its fields. */
public final class StateCodec<S> {
    private final ObjectReader reader;
    private final ObjectWriter writer;
    private final @Nullable Supplier<S> create;

    StateCodec(ObjectMapper mapper, Class<? extends S> type, @Nullable Supplier<S> create) {
        this.create = create;
        if (type.getTypeParameters().length > 0) {
            throw new IllegalArgumentException(
                    "A %s cannot be restored, since its element types are unknown; make it a field of a state class of your own"
                            .formatted(type.getSimpleName()));
        }
        reader = mapper.readerFor(type);
        writer = mapper.writerFor(type);
    }

    public byte[] write(S state) {
        return writer.writeValueAsBytes(state);
    }

    public S read(byte[] bytes) {
        return reader.readValue(bytes);
    }

    /** Throws {@link IllegalArgumentException} for a type that cannot be kept. */
    public void check() {
        try {
            if (create != null) {
                read(write(create.get()));
            }
        } catch (JacksonException e) {
            throw new IllegalArgumentException("The state cannot be stored and restored: " + e.getMessage(), e);
        }
    }

    /** Reads a state that another version's class wrote; throws {@link Unreadable} where a field has no home. */
    public S carriedFrom(StateCodec<?> old, byte[] bytes) {
        try {
            return reader.with(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                    .readValue(bytes);
        } catch (JacksonException e) {
            throw new Unreadable(e.getOriginalMessage());
        }
    }
}
