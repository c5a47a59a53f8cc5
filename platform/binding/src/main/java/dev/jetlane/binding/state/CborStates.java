package dev.jetlane.binding.state;

import com.fasterxml.jackson.annotation.JsonAutoDetect.Visibility;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.deser.BeanDeserializerBuilder;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.introspect.AnnotatedField;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.bean.BeanSerializerBase;
import tools.jackson.dataformat.cbor.CBORMapper;

/**
 * The first stored form of a state: CBOR, by its fields' names. It says nothing of a collection's class or comparator,
 * so elements are read into the collections that the constructor makes. Thread-safe.
 */
final class CborStates {
    /** The top three bits of an item's first byte, where it is a map. */
    private static final int CBOR_MAP = 5;

    private final Class<?> type;
    private final @Nullable Supplier<?> create;

    /** Slow to make, and seldom needed. */
    private @Nullable ObjectMapper mapper;

    CborStates(Class<?> type, @Nullable Supplier<?> create) {
        this.type = type;
        this.create = create;
    }

    byte[] write(Object state) {
        try {
            return mapper().writerFor(type).writeValueAsBytes(state);
        } catch (JacksonException e) {
            throw fault("cannot be stored: ", e);
        }
    }

    Object read(byte[] bytes) {
        var fills = new RefillingProperty.Fills();
        ObjectReader reader = mapper().readerFor(type).withAttribute(RefillingProperty.Fills.class, fills);
        boolean byFields = bytes.length > 0 && (bytes[0] & 0xFF) >> 5 == CBOR_MAP && isPlainClass();
        try {
            Object state =
                    (create != null && byFields ? reader.withValueToUpdate(create.get()) : reader).readValue(bytes);
            fills.finish();
            if (state == null) {
                throw new StateFault("cannot be restored: it is null");
            }
            return state;
        } catch (JacksonException e) {
            throw fault("cannot be restored: ", e);
        }
    }

    private boolean isPlainClass() {
        return !type.isRecord()
                && !Map.class.isAssignableFrom(type)
                && mapper()._serializationContext().findTypeSerializer(mapper().constructType(type)) == null
                && mapper()._serializationContext().findValueSerializer(type) instanceof BeanSerializerBase;
    }

    private static StateFault fault(String problem, JacksonException cause) {
        var fault = new StateFault(problem + cause.getOriginalMessage());
        String path = cause.getPath().stream()
                .map(JacksonException.Reference::getPropertyName)
                .filter(Objects::nonNull)
                .collect(Collectors.joining("."));
        return path.isEmpty() ? fault : fault.in(path);
    }

    private synchronized ObjectMapper mapper() {
        if (mapper == null) {
            mapper = CBORMapper.builder()
                    .changeDefaultVisibility(visible -> visible.withFieldVisibility(Visibility.ANY)
                            .withGetterVisibility(Visibility.NONE)
                            .withIsGetterVisibility(Visibility.NONE)
                            .withSetterVisibility(Visibility.NONE))
                    .changeDefaultPropertyInclusion(
                            inclusion -> inclusion.withValueInclusion(JsonInclude.Include.ALWAYS))
                    .enable(MapperFeature.ALLOW_FINAL_FIELDS_AS_MUTATORS)
                    .disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES)
                    .disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE)
                    .addModule(new SimpleModule()
                            .addAbstractTypeMapping(Set.class, LinkedHashSet.class)
                            .setDeserializerModifier(new Refilling()))
                    .build();
        }
        return mapper;
    }

    private static final class Refilling extends ValueDeserializerModifier {
        private static final long serialVersionUID = 1;

        @Override
        public BeanDeserializerBuilder updateBuilder(
                DeserializationConfig config, BeanDescription.Supplier description, BeanDeserializerBuilder builder) {
            var properties = new ArrayList<SettableBeanProperty>();
            builder.getProperties().forEachRemaining(properties::add);
            properties.stream()
                    .filter(property -> property.getMember() instanceof AnnotatedField
                            && (property.getType().isCollectionLikeType()
                                    || property.getType().isMapLikeType()))
                    .forEach(property -> builder.addOrReplaceProperty(new RefillingProperty(property), true));
            return builder;
        }
    }
}
