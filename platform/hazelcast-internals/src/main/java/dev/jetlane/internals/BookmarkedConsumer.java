package dev.jetlane.internals;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/** Stands between Jet's Kafka source and its consumer, to start each partition at its bookmark and follow it on. */
final class BookmarkedConsumer implements InvocationHandler {
    private final Consumer<?, ?> consumer;
    private final KafkaPolicy.Bookmarks bookmarks;
    private final Set<TopicPartition> assigned = new HashSet<>();
    private final Set<TopicPartition> resumed = new HashSet<>();
    private final Map<TopicPartition, Long> positions = new HashMap<>();
    private boolean restoring;

    BookmarkedConsumer(Consumer<?, ?> consumer, KafkaPolicy.Bookmarks bookmarks) {
        this.consumer = consumer;
        this.bookmarks = bookmarks;
    }

    Consumer<?, ?> asConsumer() {
        return (Consumer<?, ?>)
                Proxy.newProxyInstance(Consumer.class.getClassLoader(), new Class<?>[] {Consumer.class}, this);
    }

    /** From now on the source's seeks come from a snapshot, which is newer than any bookmark. */
    void restoring() {
        restoring = true;
    }

    Map<TopicPartition, Long> positions() {
        return Map.copyOf(positions);
    }

    void bookmark(Map<TopicPartition, Long> reached) {
        bookmarks.reached(reached);
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (method.getName().equals("seek") && arguments[1] instanceof Long offset) {
            seek((TopicPartition) arguments[0], offset);
            return null;
        }
        try {
            Object result = method.invoke(consumer, arguments);
            if (result instanceof ConsumerRecords<?, ?> polled) {
                polled.nextOffsets().forEach((partition, next) -> positions.put(partition, next.offset()));
            } else if (method.getName().equals("assign")) {
                consumer.assignment().stream().filter(assigned::add).toList().forEach(this::start);
            }
            return result;
        } catch (InvocationTargetException e) {
            throw e.getTargetException();
        } finally {
            if (method.getName().equals("close")) {
                bookmarks.close();
            }
        }
    }

    private void start(TopicPartition partition) {
        Long bookmark = bookmarks.start(partition);
        if (bookmark == null) {
            return;
        }
        positions.put(partition, bookmark);
        if (bookmark == KafkaPolicy.BEGINNING) {
            consumer.seekToBeginning(List.of(partition));
        } else {
            consumer.seek(partition, bookmark);
            resumed.add(partition);
        }
    }

    /** A source's initial offsets hold for its first start only. */
    private void seek(TopicPartition partition, long offset) {
        if (restoring || !resumed.contains(partition)) {
            consumer.seek(partition, offset);
            positions.put(partition, offset);
        }
    }
}
