package dev.jetlane.internals;

import com.hazelcast.config.Config;
import com.hazelcast.config.GlobalSerializerConfig;
import com.hazelcast.config.ListenerConfig;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastInstanceAware;
import com.hazelcast.core.LifecycleEvent;
import com.hazelcast.core.LifecycleListener;
import com.hazelcast.internal.serialization.SerializationClassNameFilter;
import com.hazelcast.internal.serialization.impl.AbstractSerializationService;
import com.hazelcast.internal.serialization.impl.SerializationConstants;
import com.hazelcast.internal.serialization.impl.SerializationUtil;
import com.hazelcast.internal.serialization.impl.StreamSerializerAdapter;
import com.hazelcast.jet.impl.util.Util;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.ClassNameFilter;
import com.hazelcast.nio.serialization.StreamSerializer;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.Map;
import java.util.function.Function;

/**
 * Lets a member write two of Hazelcast's own formats in a way of its own. A serializer that is registered in the public
 * way needs a type id that no plain client knows, whereas every client reads these.
 */
public final class BuiltInFormats {
    private static final PrivateField<StreamSerializer<?>> ADAPTED =
            new PrivateField<>(StreamSerializerAdapter.class, "serializer");

    /** Opens the streams of Java serialization. They alone then decide which classes may be read. */
    public interface ObjectStreams {
        ObjectOutputStream writing(OutputStream out) throws IOException;

        ObjectInputStream reading(InputStream in) throws IOException;
    }

    private BuiltInFormats() {}

    /** The member's allow-list with Hazelcast's defaults. It throws {@link SecurityException} for any other class. */
    public static ClassNameFilter allowList(Config member) {
        return new SerializationClassNameFilter(member.getSerializationConfig().getJavaSerializationFilterConfig());
    }

    /** Takes effect before the member joins. */
    public static void serializeWith(Config member, ObjectStreams streams) {
        member.addListenerConfig(new ListenerConfig(new JavaFormat(streams)));
    }

    /** An object that has no serializer is written as this map, which reads back as a {@code LinkedHashMap}. */
    public static void writeOthersAsMaps(Config member, Function<Object, Map<String, ?>> asMap) {
        member.getSerializationConfig()
                .setGlobalSerializerConfig(new GlobalSerializerConfig().setImplementation(new MapFormat(asMap)));
    }

    /** A listener is the one thing that is handed the member after it is built and before it joins. */
    private record JavaFormat(ObjectStreams streams)
            implements StreamSerializer<Object>, LifecycleListener, HazelcastInstanceAware {
        @Override
        public void setHazelcastInstance(HazelcastInstance member) {
            var service = (AbstractSerializationService) Util.getSerializationService(member);
            ADAPTED.set(service.serializerFor(getTypeId()), this);
        }

        @Override
        public void stateChanged(LifecycleEvent event) {}

        @Override
        public int getTypeId() {
            return SerializationConstants.JAVA_DEFAULT_TYPE_SERIALIZABLE;
        }

        @Override
        public void write(ObjectDataOutput out, Object object) throws IOException {
            ObjectOutputStream objects = streams.writing((OutputStream) out);
            objects.writeObject(object);
            objects.flush();
        }

        @Override
        public Object read(ObjectDataInput in) throws IOException {
            try {
                return streams.reading((InputStream) in).readObject();
            } catch (ClassNotFoundException e) {
                throw new IOException(e.toString(), e);
            }
        }
    }

    private record MapFormat(Function<Object, Map<String, ?>> asMap) implements StreamSerializer<Object> {
        @Override
        public int getTypeId() {
            return SerializationConstants.JAVA_DEFAULT_TYPE_LINKED_HASH_MAP;
        }

        @Override
        public void write(ObjectDataOutput out, Object object) throws IOException {
            SerializationUtil.writeMap(asMap.apply(object), out);
        }

        @Override
        public Object read(ObjectDataInput in) {
            throw new IllegalStateException("Hazelcast reads this type id with its own serializer");
        }
    }
}
