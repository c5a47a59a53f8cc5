package dev.jetlane.messaging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.jetlane.broker.EmbeddedBroker;
import dev.jetlane.messaging.client.MessagingException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedBroker.class)
class PubSubTest {
    private static final Duration LONG = Duration.ofSeconds(30);

    private final String address;
    private final String topic = "t" + UUID.randomUUID();

    PubSubTest(EmbeddedBroker server) {
        address = server.address();
    }

    private Receipt publish(PubSub client, String text) {
        return client.publish(topic, Event.ofText(null, text), LONG);
    }

    private static List<String> receive(Subscriber subscriber, int count) {
        return Stream.generate(() -> subscriber.receive().orElseThrow().text())
                .limit(count)
                .toList();
    }

    @Test
    void everySubscriberGetsEveryLaterEventHoweverSmallItsBuffer() {
        PubSub client = PubSub.at(address).connect();
        publish(client, "before");
        Subscriber slow = client.subscribe(topic, 1, LONG);
        Subscriber quick = client.subscribe(topic, 100, LONG);
        List<String> texts = IntStream.range(0, 20).mapToObj(i -> "e" + i).toList();
        texts.forEach(text -> publish(client, text));
        assertThat(receive(quick, 20)).isEqualTo(texts);
        assertThat(receive(slow, 20)).isEqualTo(texts);
        assertThat(client.subscribe(topic, 1, Duration.ofMillis(50)).receive()).isEmpty();
        assertThat(client.gracefulShutdown()).isTrue();
    }

    @Test
    void withoutAutoCreationATopicMustBeCreatedOnce() {
        PubSub client = PubSub.at(address).autoCreateTopics(false).connect();
        assertThatThrownBy(() -> publish(client, "a")).hasMessageContaining("no topic");
        assertThatThrownBy(() -> client.subscribe(topic, 1, LONG)).hasMessageContaining("no topic");
        client.createTopic(topic);
        assertThatThrownBy(() -> client.createTopic(topic)).hasMessageContaining("exists already");
        assertThat(publish(client, "a").published()).isOne();
        client.forceShutdown();
    }

    @Test
    void gracefulShutdownRefusesPublishingAndLetsSubscribersDrain() {
        PubSub client = PubSub.at(address).connect();
        Subscriber subscriber = client.subscribe(topic, 1, LONG);
        publish(client, "a");
        publish(client, "b");
        CompletableFuture<Boolean> drained = CompletableFuture.supplyAsync(client::gracefulShutdown);
        await().untilAsserted(() ->
                assertThatThrownBy(() -> client.createTopic(topic)).isInstanceOf(IllegalStateException.class));
        assertThatThrownBy(() -> publish(client, "c")).isInstanceOf(IllegalStateException.class);
        assertThat(drained).isNotDone();
        assertThat(receive(subscriber, 2)).containsExactly("a", "b");
        assertThat(drained.join()).isTrue();
        assertThatThrownBy(subscriber::receive).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void drainingEndsAtItsTimeoutAndTheTopicStays() {
        PubSub client = PubSub.at(address).connect();
        client.subscribe(topic, 1, LONG);
        publish(client, "unread");
        assertThat(client.gracefulShutdown(Duration.ofMillis(100))).isFalse();

        PubSub later = PubSub.at(address).autoCreateTopics(false).connect();
        assertThat(publish(later, "next").position().lastOffsets()).containsEntry(0, 1L);
        later.forceShutdown();
    }

    @Test
    void forceShutdownEndsAWaitingReceiveAndAnyLaterUse() {
        PubSub client = PubSub.at(address).connect();
        CompletableFuture<?> waiting = CompletableFuture.supplyAsync(client.subscribe(topic, 1, LONG)::receive);
        client.forceShutdown();
        assertThatThrownBy(waiting::join).hasCauseInstanceOf(IllegalStateException.class);
        for (Runnable use : List.<Runnable>of(
                client::forceShutdown, client::gracefulShutdown, () -> client.subscribe(topic, 1, LONG))) {
            assertThatThrownBy(use::run).isInstanceOf(IllegalStateException.class);
        }
    }

    @Test
    void publishGivesUpAtItsTimeout() throws IOException {
        try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            PubSub client = PubSub.at("127.0.0.1:" + silent.getLocalPort()).connect();
            assertThatThrownBy(() -> client.publish(topic, Event.ofText(null, "a"), Duration.ofMillis(50)))
                    .isInstanceOf(MessagingException.class)
                    .hasMessageContaining("did not confirm");
            client.forceShutdown();
        }
    }
}
