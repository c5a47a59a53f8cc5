package dev.jetlane.formats.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import dev.jetlane.api.spec.TimeRules;
import dev.jetlane.binding.BinaryDecimal;
import dev.jetlane.binding.TimeEncoding;
import dev.jetlane.binding.Times;
import dev.jetlane.formats.codec.JsonInput;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.StringNode;

/** The messages that JSON writes as one text or number. Each lists the values of its fields, from the first on. */
enum WellKnownTypes {
    TIMESTAMP("google.protobuf.Timestamp"),
    DURATION("google.protobuf.Duration"),
    DATE("google.type.Date"),
    TIME_OF_DAY("google.type.TimeOfDay"),
    TEXT_DECIMAL("google.type.Decimal"),
    BINARY_DECIMAL("confluent.type.Decimal");

    private static final Map<String, WellKnownTypes> BY_NAME =
            Stream.of(values()).collect(Collectors.toMap(type -> type.name, type -> type));
    private static final Pattern WRAPPER = Pattern.compile("google\\.protobuf\\.(\\w+Value|Struct)");
    private static final TimeEncoding DAYS = new TimeEncoding(TimeEncoding.Kind.DATE, ChronoUnit.DAYS);

    private final String name;

    WellKnownTypes(String name) {
        this.name = name;
    }

    static @Nullable WellKnownTypes of(Descriptor type) {
        return BY_NAME.get(type.getFullName());
    }

    /** Whether JSON has the message's one field in its place. */
    static boolean isWrapper(Descriptor type) {
        return type.getFields().size() == 1
                && type.getFullName().startsWith("google.")
                && WRAPPER.matcher(type.getFullName()).matches();
    }

    /** Whether it stands for any JSON. */
    static boolean isJson(Descriptor type) {
        return type.getFullName().equals("google.protobuf.Value");
    }

    void write(Message message, JsonGenerator out) {
        switch (this) {
            case TIMESTAMP ->
                out.writeString(Instant.ofEpochSecond(number(message, 1), number(message, 2))
                        .toString());
            case DURATION ->
                out.writeString(Duration.ofSeconds(number(message, 1), number(message, 2))
                        .toString());
            case DATE ->
                out.writeString("%04d-%02d-%02d".formatted(number(message, 1), number(message, 2), number(message, 3)));
            case TIME_OF_DAY ->
                out.writeString(DateTimeFormatter.ISO_LOCAL_TIME.format(
                        LocalTime.of((int) number(message, 1), (int) number(message, 2), (int) number(message, 3), (int)
                                number(message, 4))));
            case TEXT_DECIMAL -> {
                var text = (String) field(message, 1);
                out.writeNumber(text.isEmpty() ? BigDecimal.ZERO : JsonInput.decimal(StringNode.valueOf(text)));
            }
            case BINARY_DECIMAL ->
                out.writeNumber(BinaryDecimal.read(((ByteString) field(message, 1)).toByteArray(), number(message, 3)));
        }
    }

    private static Object field(Message message, int tag) {
        return message.getField(message.getDescriptorForType().findFieldByNumber(tag));
    }

    private static long number(Message message, int tag) {
        return ((Number) field(message, tag)).longValue();
    }

    Message read(JsonNode json, Descriptor type) {
        DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
        List<Object> values = values(json);
        for (int i = 0; i < values.size(); i++) {
            message.setField(type.findFieldByNumber(i + 1), values.get(i));
        }
        return message.build();
    }

    private List<Object> values(JsonNode json) {
        String text = JsonInput.text(json);
        return switch (this) {
            case TIMESTAMP -> {
                Instant time = Times.parse(text, TimeRules.UNDECLARED, TimeEncoding.REMEDIES);
                yield List.of(time.getEpochSecond(), time.getNano());
            }
            case DURATION -> {
                // Both parts have the sign of the whole.
                Duration time = Duration.parse(text);
                int sign = time.isNegative() ? -1 : 1;
                yield List.of(sign * time.abs().toSeconds(), sign * time.abs().toNanosPart());
            }
            case DATE -> {
                LocalDate date = LocalDate.ofEpochDay(DAYS.number(text));
                yield List.of(date.getYear(), date.getMonthValue(), date.getDayOfMonth());
            }
            case TIME_OF_DAY -> {
                LocalTime time = LocalTime.parse(text);
                yield List.of(time.getHour(), time.getMinute(), time.getSecond(), time.getNano());
            }
            case TEXT_DECIMAL -> List.of(JsonInput.decimal(json).toPlainString());
            case BINARY_DECIMAL -> {
                BigDecimal number = JsonInput.decimal(json);
                yield List.of(
                        ByteString.copyFrom(number.unscaledValue().toByteArray()), number.precision(), number.scale());
            }
        };
    }
}
