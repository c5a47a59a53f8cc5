package dev.jetlane.binding;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.jetlane.api.spec.TimeRules;
import java.lang.reflect.Array;
import java.text.ParsePosition;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.std.StdScalarDeserializer;

/** Reads a {@link Scalar}. A time whose {@link JsonFormat} has a pattern, or that is a list of parts, is left to Jackson. */
final class ScalarDeserializer extends StdScalarDeserializer<Object> {
    private final Scalar scalar;
    private final Rules rules;
    private final ValueDeserializer<?> standard;
    private final @Nullable BeanProperty property;
    private final JsonFormat.Value format;

    ScalarDeserializer(Class<?> type, Scalar scalar, Rules rules, ValueDeserializer<?> standard) {
        this(type, scalar, rules, standard, null, JsonFormat.Value.empty());
    }

    private ScalarDeserializer(
            Class<?> type,
            Scalar scalar,
            Rules rules,
            ValueDeserializer<?> standard,
            @Nullable BeanProperty property,
            JsonFormat.Value format) {
        super(type);
        this.scalar = scalar;
        this.rules = rules;
        this.standard = standard;
        this.property = property;
        this.format = format;
    }

    @Override
    public ValueDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty of) {
        JsonFormat.Value its = findFormatOverrides(context, of, handledType());
        Rules declared = rules;
        if (scalar.isTime() && its.getShape().isNumeric()) {
            // The units in which Jackson writes these shapes.
            boolean millis = its.getShape() == JsonFormat.Shape.NUMBER_INT || scalar == Scalar.OLD_DATE;
            declared = new Rules(
                    new TimeRules(rules.times().zone(), millis ? TimeUnit.MILLISECONDS : TimeUnit.SECONDS),
                    rules.fromUser());
        }
        return new ScalarDeserializer(handledType(), scalar, declared, standard.createContextual(context, of), of, its);
    }

    @Override
    public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) {
        if (scalar.isTime() && format.hasPattern() && !parser.currentToken().isNumeric()) {
            return byPattern(parser, context);
        }
        boolean local = scalar == Scalar.DATE || scalar == Scalar.LOCAL_TIME;
        boolean declaredNumber = format.getShape().isNumeric() && (local || scalar == Scalar.DURATION);
        if (declaredNumber || (local && parser.isExpectedStartArrayToken())) {
            return standard.deserialize(parser, context);
        }
        Object value = scalar.read(parser, rules);
        return value == null ? getNullValue(context) : value;
    }

    /** Jackson takes the 31st of a shorter month for its last day. */
    private @Nullable Object byPattern(JsonParser parser, DeserializationContext context) {
        String text = parser.getString().strip();
        Object value = standard.deserialize(parser, context);
        if (value instanceof TemporalAccessor time && time.isSupported(ChronoField.DAY_OF_MONTH)) {
            TemporalAccessor parts = DateTimeFormatter.ofPattern(
                            format.getPattern(), format.hasLocale() ? format.getLocale() : Locale.getDefault())
                    .parseUnresolved(text, new ParsePosition(0));
            if (parts != null
                    && parts.isSupported(ChronoField.DAY_OF_MONTH)
                    && parts.getLong(ChronoField.DAY_OF_MONTH)
                            > time.range(ChronoField.DAY_OF_MONTH).getMaximum()
                    && time.get(ChronoField.DAY_OF_MONTH) > 1) {
                throw new Unreadable("'%s' is no day of its month".formatted(Unreadable.shown(text)));
            }
        }
        return value;
    }

    @Override
    public @Nullable Object getNullValue(DeserializationContext context) {
        if (handledType().isPrimitive()) {
            throw property == null ? new Unreadable("A value is missing") : Unreadable.missing(property.getName());
        }
        return null;
    }

    @Override
    public @Nullable Object getAbsentValue(DeserializationContext context) {
        return property == null || mayBeLeftOut(property) ? getEmptyValue(context) : getNullValue(context);
    }

    @Override
    public @Nullable Object getEmptyValue(DeserializationContext context) {
        return Array.get(Array.newInstance(handledType(), 1), 0);
    }

    /** Where Jackson does not read the field, or does not always write it. */
    private boolean mayBeLeftOut(BeanProperty field) {
        JsonProperty named = field.getAnnotation(JsonProperty.class);
        JsonIgnore ignored = field.getAnnotation(JsonIgnore.class);
        JsonInclude include = field.getAnnotation(JsonInclude.class);
        include = include == null ? field.getContextAnnotation(JsonInclude.class) : include;
        return (field instanceof SettableBeanProperty settable && settable.isIgnorable())
                || (ignored != null && ignored.value())
                || (named != null
                        && (named.access() == JsonProperty.Access.READ_ONLY
                                || (named.access() == JsonProperty.Access.WRITE_ONLY && !rules.fromUser())))
                || (include != null && include.value() == JsonInclude.Include.NON_DEFAULT);
    }
}
