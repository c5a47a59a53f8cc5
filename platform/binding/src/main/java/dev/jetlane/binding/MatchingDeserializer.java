package dev.jetlane.binding;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.bean.BeanDeserializer;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.util.NameTransformer;

/** Jackson's own reader of a record or a class, behind a {@link MatchingParser}. */
final class MatchingDeserializer extends DelegatingDeserializer {
    private final BeanDeserializerBase bean;
    private final boolean strict;
    private final boolean takesAnyObject;

    /** Made at first use, since Jackson completes its reader after this wraps it. */
    private volatile @Nullable FieldTable table;

    MatchingDeserializer(BeanDeserializerBase bean, boolean strict) {
        super(bean);
        this.bean = bean;
        this.strict = strict;
        this.takesAnyObject = bean.hasAnySetter()
                || (bean.handledType().isRecord() && bean.handledType().getRecordComponents().length == 0);
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> other) {
        return other instanceof BeanDeserializerBase changed ? new MatchingDeserializer(changed, strict) : other;
    }

    /** The object that holds the unwrapped fields matches their names. */
    @Override
    public ValueDeserializer<Object> unwrappingDeserializer(DeserializationContext context, NameTransformer names) {
        return bean.unwrappingDeserializer(context, names);
    }

    BeanDeserializerBase bean() {
        return bean;
    }

    FieldTable table(DeserializationConfig config) {
        FieldTable known = table;
        if (known == null) {
            known = new FieldTable(bean, config);
            table = known;
        }
        return known;
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context) {
        if (ObjectParser.isAtObject(parser)) {
            return bean.deserialize(matching(parser, context), context);
        }
        try {
            return bean.deserialize(parser, context);
        } catch (MismatchedInputException e) {
            if (e.getPath().isEmpty()
                    && bean instanceof BeanDeserializer
                    && !bean.getValueInstantiator().canCreateUsingDelegate()) {
                throw new Unreadable("Expected a JSON object, in braces");
            }
            throw e;
        }
    }

    @Override
    public Object deserialize(JsonParser parser, DeserializationContext context, Object into) {
        return bean.deserialize(ObjectParser.isAtObject(parser) ? matching(parser, context) : parser, context, into);
    }

    private JsonParser matching(JsonParser parser, DeserializationContext context) {
        if (bean.getValueInstantiator().canCreateUsingDelegate()
                && !bean.getValueInstantiator().canCreateFromObjectWith()) {
            return parser;
        }
        boolean typeIdMatched = !parser.hasToken(JsonToken.START_OBJECT);
        return new MatchingParser(parser, table(context.getConfig()), strict, takesAnyObject || typeIdMatched).begun();
    }
}
