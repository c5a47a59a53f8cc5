package dev.jetlane.formats.codec;

import dev.jetlane.binding.Binding;
import dev.jetlane.binding.Unreadable;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.function.Consumer;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamWriteConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;

/** Writes one record's JSON. Each thread keeps its generator, since making one costs more than a small record does. */
public final class JsonOutput extends OutputStream {
    /** A few bytes of Avro can stand for a list of any length. */
    private static final int MAX_BYTES = 8 << 20;

    private static final int KEPT_BYTES = 64 << 10;
    private static final JsonFactory JSON = JsonFactory.builder()
            .rootValueSeparator((String) null)
            .streamWriteConstraints(StreamWriteConstraints.builder()
                    .maxNestingDepth(Binding.MAX_NESTING)
                    .build())
            .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER, StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
            .build();
    private static final ThreadLocal<JsonOutput> OWN = ThreadLocal.withInitial(JsonOutput::new);

    private final JsonGenerator generator = JSON.createGenerator(ObjectWriteContext.empty(), this);
    private byte[] bytes = new byte[1024];
    private int length;

    private JsonOutput() {}

    public static byte[] of(Consumer<JsonGenerator> value) {
        JsonOutput output = OWN.get();
        boolean keep = false;
        try {
            output.length = 0;
            value.accept(output.generator);
            output.generator.flush();
            keep = output.length <= KEPT_BYTES;
            return Arrays.copyOf(output.bytes, output.length);
        } catch (tools.jackson.core.exc.StreamConstraintsException e) {
            throw new Unreadable("It is nested more than %d deep".formatted(Binding.MAX_NESTING));
        } finally {
            if (!keep) {
                OWN.remove();
            }
        }
    }

    @Override
    public void write(int one) {
        write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] more, int from, int count) {
        if (length + count > MAX_BYTES) {
            throw new Unreadable("Its JSON would have more than %d bytes".formatted(MAX_BYTES));
        }
        if (length + count > bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * (length + count));
        }
        System.arraycopy(more, from, bytes, length, count);
        length += count;
    }
}
