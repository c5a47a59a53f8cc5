package dev.jetlane.binding;

import java.math.BigDecimal;
import java.math.BigInteger;

/** Decimals as Avro and Kafka Connect write them: a number in two's complement, and a scale. */
public final class BinaryDecimal {
    public static final String CONNECT_NAME = "org.apache.kafka.connect.data.Decimal";

    /** Debezium's, for a column with no fixed scale: an object of {@code scale} and {@code value}. */
    public static final String VARIABLE_NAME = "io.debezium.data.VariableScaleDecimal";

    private static final int MAX_BYTES = 400;
    private static final int MAX_SCALE = 1000;

    private BinaryDecimal() {}

    public static BigDecimal read(byte[] unscaled, long scale) {
        if (unscaled.length > MAX_BYTES || scale > MAX_SCALE || scale < -MAX_SCALE) {
            throw new Unreadable("A decimal has more than 900 digits");
        }
        return new BigDecimal(unscaled.length == 0 ? BigInteger.ZERO : new BigInteger(unscaled), (int) scale);
    }
}
