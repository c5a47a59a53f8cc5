package dev.jetlane.loadtest.load;

import dev.jetlane.loadtest.stack.Unchecked;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.avro.io.EncoderFactory;

/** Readings in Avro, read and written field by field, as the fastest of Avro's generated classes do. */
public final class AvroReadings {
    public static final String SCHEMA = """
            {"type":"record","name":"Reading","fields":[
             {"name":"serialNum","type":"string"},
             {"name":"eventTime","type":{"type":"long","logicalType":"timestamp-millis"}},
             {"name":"bitTemp","type":"double"},
             {"name":"bitRPM","type":"int"}]}""";

    private static final int PREFIX = 5;
    private static final ThreadLocal<BinaryDecoder> DECODERS =
            ThreadLocal.withInitial(() -> DecoderFactory.get().binaryDecoder(new byte[0], null));

    private AvroReadings() {}

    public static byte[] write(int schemaId, Reading reading) {
        var bytes = new ByteArrayOutputStream();
        BinaryEncoder out = EncoderFactory.get().directBinaryEncoder(bytes, null);
        Unchecked.run(() -> {
            out.writeFixed(ByteBuffer.allocate(PREFIX).putInt(1, schemaId).array());
            out.writeString(reading.serialNum());
            out.writeLong(reading.eventTime());
            out.writeDouble(reading.bitTemp());
            out.writeInt(reading.bitRPM());
        });
        return bytes.toByteArray();
    }

    /** It trusts that the record is in {@link #SCHEMA}, and so asks no registry. */
    public static Reading read(byte[] framed) {
        BinaryDecoder in = DecoderFactory.get().binaryDecoder(framed, PREFIX, framed.length - PREFIX, DECODERS.get());
        try {
            return new Reading(in.readString(), in.readLong(), in.readDouble(), in.readInt());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
