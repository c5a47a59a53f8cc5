package dev.jetlane.binding;

import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;

/** Stores a fold's state as CBOR, by its fields. */
public final class StateCodec<S> {
    private final ObjectReader reader;
    private final ObjectWriter writer;

    StateCodec(ObjectMapper mapper, Class<? extends S> type) {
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
}
