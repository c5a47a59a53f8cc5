package dev.jetlane.binding;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.exc.InvalidFormatException;

/** Takes a number for an enum's position only where {@link JsonFormat} has the enum written so. */
final class EnumNameDeserializer extends DelegatingDeserializer {
    private final boolean byPosition;

    EnumNameDeserializer(ValueDeserializer<?> standard, boolean byPosition) {
        super(standard);
        this.byPosition = byPosition;
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
        return new EnumNameDeserializer(standard, byPosition);
    }

    @Override
    public ValueDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property) {
        JsonFormat.Shape shape =
                findFormatOverrides(context, property, handledType()).getShape();
        JsonFormat ofEnum = handledType().getAnnotation(JsonFormat.class);
        return new EnumNameDeserializer(
                _delegatee.createContextual(context, property),
                (shape == JsonFormat.Shape.ANY && ofEnum != null ? ofEnum.shape() : shape).isNumeric());
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) {
        if (byPosition && parser.hasToken(JsonToken.VALUE_NUMBER_INT)) {
            Object[] constants = handledType().getEnumConstants();
            int position = parser.getIntValue();
            if (position >= 0 && position < constants.length) {
                return constants[position];
            }
        }
        boolean number = parser.currentToken().isNumeric();
        try {
            return super.deserialize(parser, context);
        } catch (InvalidFormatException e) {
            if (!number) {
                throw e;
            }
            throw new Unreadable("%s is not a %s; send a constant's name, of %s"
                    .formatted(
                            e.getValue(),
                            handledType().getSimpleName(),
                            Unreadable.shown(Arrays.toString(handledType().getEnumConstants()))));
        }
    }
}
