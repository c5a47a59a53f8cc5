package dev.jetlane.messaging.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.messaging.client.Message;
import dev.jetlane.messaging.client.Mode;
import dev.jetlane.messaging.client.SubscriptionAnswer;
import dev.jetlane.messaging.client.SubscriptionCall;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Consumers join, leave, fall silent and fail messages at random, while owners crash and answers get lost. */
class LedgerPropertyTest {
    private static final int WINDOW = 40;

    @ParameterizedTest
    @EnumSource(Mode.class)
    void everyRecordEndsOnceAndKeysStayInOrderWithOneConsumer(Mode mode) {
        for (int seed = 0; seed < 60; seed++) {
            new World(mode, seed).run();
        }
    }

    private static final class World {
        final Mode mode;
        final Random random;
        final Driver driver;
        final String name;
        /** By partition and key, the values that are not yet acknowledged or dead, oldest first. */
        final Map<String, Deque<String>> open = new HashMap<>();

        final Map<String, List<Message>> held = new HashMap<>();
        final Map<String, Integer> attempts = new HashMap<>();
        int published;
        int deadLettersSeen;

        World(Mode mode, int seed) {
            this.mode = mode;
            this.random = new Random(seed);
            this.driver = new Driver(mode, 1 + seed % 3, 3, WINDOW);
            this.name = mode + " with seed " + seed;
        }

        void run() {
            for (int i = 0; i < 600; i++) {
                String consumer = "c" + random.nextInt(3);
                int action = random.nextInt(100);
                if (action < 12) {
                    publish();
                } else if (action < 45) {
                    receive(consumer);
                } else if (action < 88) {
                    handleOne(consumer, random.nextInt(5) == 0);
                } else if (action < 91) {
                    driver.leave(consumer);
                    held.remove(consumer);
                } else if (action < 95) {
                    driver.restart();
                } else if (action < 99) {
                    renewAllAndPass(700);
                } else {
                    silence();
                }
            }
            drain();
            assertThat(open.values()).as(name).allMatch(Deque::isEmpty);
            assertThat(driver.ledger.progress().unfinished()).as(name).isZero();
            assertThat(driver.mostInMemory).as(name).isLessThanOrEqualTo(WINDOW + 7 * 3);
        }

        void publish() {
            for (int i = random.nextInt(12); i >= 0; i--) {
                int partition = random.nextInt(driver.log.size() - 1);
                String key = random.nextInt(10) == 0 ? null : "k" + Math.min(random.nextInt(8), random.nextInt(8));
                String value = "v" + published++;
                driver.publish(partition, key, value);
                line(partition, key, value).add(value);
            }
        }

        Deque<String> line(int partition, String key, String value) {
            String ofKey = key == null || !mode.keepsKeyOrder() ? value : partition + key;
            return open.computeIfAbsent(
                    mode.hasOneActiveConsumer() ? "p" + partition : ofKey, any -> new ArrayDeque<>());
        }

        void receive(String consumer) {
            SubscriptionCall call = SubscriptionCall.receive(
                    consumer, new SubscriptionCall.Demand(1 + random.nextInt(8), 0, !consumer.equals("c0")));
            SubscriptionAnswer answer = driver.call(call);
            if (random.nextInt(10) == 0) {
                driver.restart();
                answer = driver.call(call);
            }
            for (Message message : answer.messages()) {
                held.forEach((other, messages) -> assertThat(messages)
                        .as(name)
                        .noneMatch(its -> its.text().equals(message.text())
                                || (!other.equals(consumer)
                                        && (mode.hasOneActiveConsumer() || inOneQueue(its, message)))));
                assertThat(message.attempt()).as(name).isBetween(attempts.getOrDefault(message.text(), 1), 3);
                held.computeIfAbsent(consumer, any -> new ArrayList<>()).add(message);
            }
        }

        boolean inOneQueue(Message one, Message other) {
            return mode.hasOneActiveConsumer()
                    ? one.partition() == other.partition()
                    : mode.keepsKeyOrder() && one.key() != null && one.key().equals(other.key());
        }

        void handleOne(String consumer, boolean fails) {
            List<Message> messages = held.getOrDefault(consumer, List.of());
            if (messages.isEmpty()) {
                return;
            }
            Message message = messages.remove(0);
            Deque<String> line = line(message.partition(), message.key(), message.text());
            assertThat(message.text()).as(name).isEqualTo(line.peek());
            if (fails) {
                List<Message> later = messages.stream()
                        .filter(other -> inOneQueue(message, other))
                        .toList();
                messages.removeAll(later);
                driver.call(SubscriptionCall.settle(new SubscriptionCall.Settlement(
                        List.of(), Map.of(message.id(), "no"), Driver.ids(later), List.of())));
                attempts.put(message.text(), message.attempt() + 1);
                noteDeadLetters();
            } else {
                assertThat(driver.ack(List.of(message))).as(name).isEmpty();
                line.remove();
            }
        }

        void renewAllAndPass(long millis) {
            held.values()
                    .forEach(messages -> assertThat(driver.call(SubscriptionCall.settle(
                                            SubscriptionCall.Settlement.extensions(Driver.ids(messages))))
                                    .stale())
                            .as(name)
                            .isEmpty());
            driver.pass(millis);
        }

        void silence() {
            driver.pass(Driver.LEASE);
            held.clear();
            noteDeadLetters();
        }

        void noteDeadLetters() {
            while (deadLettersSeen < driver.deadLetters.size()) {
                LedgerRecord item = driver.deadLetters.get(deadLettersSeen++).item();
                String value = new String(item.value(), UTF_8);
                String key = item.key() == null ? null : new String(item.key(), UTF_8);
                assertThat(line(item.partition(), key, value).poll()).as(name).isEqualTo(value);
            }
        }

        void drain() {
            silence();
            for (int round = 0; round < published && driver.ledger.progress().unfinished() > 0; round++) {
                receive("last");
                while (!held.getOrDefault("last", List.of()).isEmpty()) {
                    handleOne("last", false);
                }
                driver.pass(1000);
            }
        }
    }
}
