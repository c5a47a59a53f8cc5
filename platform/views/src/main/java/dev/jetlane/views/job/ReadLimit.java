package dev.jetlane.views.job;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.topic.ITopic;
import dev.jetlane.engine.stored.TopicPosition;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.threads.Cleanups;
import dev.jetlane.views.exchange.Signal;
import dev.jetlane.views.exchange.ViewExchange;
import dev.jetlane.views.layout.PublishingRole;
import dev.jetlane.views.layout.ViewLayout;
import java.time.Duration;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** How far one reader may read: not at all during a pause, and no further than the version that it follows. */
final class ReadLimit implements AutoCloseable {
    private static final Duration LOOK = Duration.ofMillis(25);

    private final TopicInfo source;
    private final ITopic<Signal> signals;
    private final UUID listener;
    private final PauseClock pause = new PauseClock();
    private final @Nullable ViewExchange leader;
    private @Nullable TopicPosition reached;
    private long lookedAt = System.nanoTime() - LOOK.toNanos();

    ReadLimit(HazelcastInstance member, ViewLayout layout, TopicInfo source) {
        PublishingRole.Leader follows = layout.role().follows();
        this.source = source;
        this.leader = follows != null && follows.topics().contains(source.name())
                ? new ViewExchange(member, follows.id())
                : null;
        this.signals = new ViewExchange(member, layout.id()).toReaders();
        this.listener = signals.addMessageListener(message -> pause.follow(message.getMessageObject()));
    }

    boolean isPaused() {
        return pause.isPaused();
    }

    boolean isBounded() {
        return leader != null;
    }

    /** The first offset that must not be read yet. */
    long of(int partition) {
        if (leader == null) {
            return Long.MAX_VALUE;
        }
        if (System.nanoTime() - lookedAt >= LOOK.toNanos()) {
            lookedAt = System.nanoTime();
            reached = leader.report()
                    .checkpoint()
                    .flatMap(checkpoint -> checkpoint.least().in(source.name()))
                    .filter(position -> position.id().equals(source.id()))
                    .orElse(null);
        }
        return reached == null ? 0 : reached.next(partition);
    }

    @Override
    public void close() {
        Cleanups.later(() -> signals.removeMessageListener(listener));
    }
}
