package dev.jetlane.messaging.subscription;

import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.function.FunctionEx;
import com.hazelcast.function.SupplierEx;
import com.hazelcast.jet.core.Processor;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.core.ProcessorSupplier;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.Sources;
import dev.jetlane.state.Broker;
import dev.jetlane.state.JobFailure;
import dev.jetlane.state.TopicInfo;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The Jet job of one subscription. Submit it with no processing guarantee, and submit a fresh one after any failure. */
public final class SubscriptionJob {
    private SubscriptionJob() {}

    /** One processor owns the subscription. Jet counts an item for each delivery of a message. */
    public static Pipeline pipeline(Subscription subscription) {
        return pipeline(subscription, member -> () -> {});
    }

    /** The function starts a consumer beside the owner, without blocking, and returns what stops it. */
    public static Pipeline pipeline(Subscription subscription, FunctionEx<HazelcastInstance, Runnable> consumer) {
        Pipeline pipeline = Pipeline.create();
        SupplierEx<Processor> owner = () -> new DeliveryCounter(context ->
                new Tenure(context.hazelcastInstance(), subscription, consumer.apply(context.hazelcastInstance())));
        pipeline.readFrom(Sources.streamFromProcessor(
                        "deliver " + subscription.qualifiedName(),
                        ProcessorMetaSupplier.forceTotalParallelismOne(ProcessorSupplier.of(owner))))
                .withoutTimestamps()
                .writeTo(Sinks.noop())
                .setName("handed to consumers");
        return pipeline;
    }

    /** Removes what a deleted subscription left in the broker and the cluster. Call it once its job has ended. */
    public static void drop(HazelcastInstance hazelcast, Broker broker, Subscription subscription) {
        OwnerRequest.topic(hazelcast, subscription).destroy();
        broker.topics().delete(List.of(subscription.stateTopic(broker.namespace())));
        try {
            broker.topics()
                    .await(broker.admin()
                            .deleteConsumerGroups(List.of(subscription.group(broker.namespace())))
                            .all());
        } catch (GroupIdNotFoundException neverMirrored) {
            // Nothing to delete.
        }
    }

    /** Keeps an owner at work for as long as the topic exists, and starts another when the topic changes. */
    private static final class Tenure implements DeliveryCounter.Deliveries {
        private static final Logger LOG = LoggerFactory.getLogger(SubscriptionJob.class);

        private final HazelcastInstance member;
        private final Subscription subscription;
        private final Runnable stopConsumer;
        private @Nullable SubscriptionWork owner;
        private boolean missing;

        Tenure(HazelcastInstance member, Subscription subscription, Runnable stopConsumer) {
            this.stopConsumer = stopConsumer;
            this.member = member;
            this.subscription = subscription;
        }

        @Override
        public int work(Duration stretch) {
            try {
                return workOrWait(stretch);
            } catch (RuntimeException e) {
                throw new JobFailure(e);
            }
        }

        private int workOrWait(Duration stretch) {
            if (owner != null && owner.isOutdated()) {
                resign();
            }
            if (owner == null) {
                Optional<TopicInfo> topic = Broker.of(member).topics().describe(subscription.topic());
                if (topic.isEmpty()) {
                    awaitTopic();
                    return 0;
                }
                missing = false;
                owner = SubscriptionOwner.claim(member, subscription, topic.get());
                LOG.info("Took over {}", subscription.jobName());
            }
            return owner.work(stretch);
        }

        private void awaitTopic() {
            if (!missing) {
                LOG.warn("Subscription {} is waiting for its topic to exist again", subscription.qualifiedName());
            }
            missing = true;
            Waiting.pause(Duration.ofMillis(500));
        }

        @Override
        public void close() {
            stopConsumer.run();
            resign();
        }

        private void resign() {
            if (owner != null) {
                owner.close();
                owner = null;
            }
        }
    }
}
