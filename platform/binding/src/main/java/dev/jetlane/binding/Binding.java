package dev.jetlane.binding;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.api.spec.TimeRules;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.cfg.EnumFeature;
import tools.jackson.databind.cfg.JsonNodeFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

/**
 * Readers and writers for the classes of one loaded jar. It remembers those classes, so it must not outlive the jar's
 * use. Thread-safe. Making a reader is slow; keep it.
 */
public final class Binding {
    public static final int MAX_NESTING = 64;

    private final Map<Rules, JsonMapper> mappers = new ConcurrentHashMap<>();
    private final JsonMapper rowMapper = mappers.computeIfAbsent(Rules.ROWS, Binding::mapper);

    private final RecordCodec records;

    /** For an installation with no schema registry. */
    public Binding() {
        this(RecordCodec.PLAIN);
    }

    public Binding(RecordCodec records) {
        this.records = records;
    }

    public RecordCodec records() {
        return records;
    }

    /** Reads what users send, events and request bodies. It refuses what would mislead, such as NaN. */
    public <T> JsonReader<T> input(Class<T> type, TimeRules times) {
        return reader(type, new Rules(times, true));
    }

    /** Reads what {@link #json(Object)} wrote, perhaps from another class with the same fields. */
    public <T> JsonReader<T> rows(Class<T> type) {
        return reader(type, Rules.ROWS);
    }

    /** Writes a row or an answer. Times are written as ISO-8601. */
    public byte[] json(@Nullable Object value) {
        return rowMapper.writeValueAsBytes(value);
    }

    /** Writes a record's value: a string as UTF-8, bytes as they are, anything else as JSON. */
    public byte[] recordValue(Object value) {
        if (value instanceof byte[] bytes) {
            return bytes;
        }
        return value instanceof CharSequence text ? text.toString().getBytes(UTF_8) : json(value);
    }

    public RowFields fieldsOf(Class<?> rowType) {
        return RowFields.of(rowMapper._serializationContext(), rowType);
    }

    /** {@code create} makes a fold's empty state, and is null for the row type of a reduce. */
    public <S> StateCodec<S> state(Class<? extends S> type, @Nullable Supplier<S> create) {
        return new StateCodec<>(type, create);
    }

    private <T> JsonReader<T> reader(Class<T> type, Rules rules) {
        JsonMapper mapper = mappers.computeIfAbsent(rules, Binding::mapper);
        return FlatReader.before(general(mapper, type), type, mapper, rules);
    }

    static JsonMapper mapper(Rules rules) {
        JsonFactory factory = JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(MAX_NESTING)
                        .build())
                .enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER, StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)
                .build();
        return JsonMapper.builder(factory)
                .addModule(new SimpleModule()
                        .addAbstractTypeMapping(Set.class, LinkedHashSet.class)
                        .setDeserializerModifier(new Deserializers(rules)))
                .enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_ENUMS, MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
                .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
                .enable(JsonNodeFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .enable(SerializationFeature.FAIL_ON_EMPTY_BEANS)
                .enable(DateTimeFeature.WRITE_DATES_WITH_ZONE_ID)
                .disable(
                        DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE,
                        DateTimeFeature.NORMALIZE_DESERIALIZED_ZONE_ID)
                .configure(EnumFeature.FAIL_ON_NUMBERS_FOR_ENUMS, rules.fromUser())
                .configure(DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY, rules.fromUser())
                .configure(DeserializationFeature.ACCEPT_FLOAT_AS_INT, !rules.fromUser())
                .build();
    }

    static <T> JsonReader<T> general(JsonMapper mapper, Class<T> type) {
        ObjectReader reader = mapper.readerFor(type);
        return (json, offset, length) -> {
            try {
                T value = reader.readValue(json, offset, length);
                if (value == null) {
                    throw new Unreadable("The value is null");
                }
                return value;
            } catch (JacksonException e) {
                throw new Unreadable(Reasons.of(e));
            }
        };
    }
}
