package dev.jetlane.messaging.ledger;

import static dev.jetlane.messaging.ledger.Driver.LEASE;
import static dev.jetlane.messaging.ledger.Driver.ids;
import static dev.jetlane.messaging.ledger.Driver.show;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.messaging.client.Message;
import dev.jetlane.messaging.client.Mode;
import dev.jetlane.messaging.client.SubscriptionCall;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LedgerTest {
    @Test
    void exclusiveRefusesASecondConsumerUntilTheFirstIsGone() {
        var driver = new Driver(Mode.EXCLUSIVE).publish("a1 b1 a2");
        assertThat(show(driver.receive("first", 10))).isEqualTo("a1 b1 a2");
        driver.restart();
        assertThat(driver.call(SubscriptionCall.receive("second", SubscriptionCall.Demand.NONE))
                        .refusal())
                .contains("'first'");
        driver.leave("first");
        assertThat(show(driver.receive("second", 10))).isEqualTo("a1 b1 a2");
    }

    @Test
    void standbyTakesOverInLogOrderWhenTheActiveConsumerFallsSilent() {
        var driver = new Driver(Mode.FAILOVER).publish("a1 b1 c1 d1");
        driver.ack(driver.receive("active", 3).subList(0, 1));
        driver.pass(LEASE - 1);
        assertThat(driver.receive("standby", 10)).isEmpty();
        driver.pass(1);
        assertThat(show(driver.receive("standby", 10))).isEqualTo("b1#2 c1#2 d1");
    }

    @Test
    void sharedDividesABurstAmongThoseWhoWait() {
        var driver = new Driver(Mode.SHARED);
        List<SubscriptionCall> calls = Stream.of("x", "y", "z")
                .map(id -> SubscriptionCall.receive(id, new SubscriptionCall.Demand(100, 1000, false)))
                .toList();
        calls.forEach(driver::call);
        driver.publish("a1 a2 a3 a4 a5 a6").step();
        assertThat(calls).map(call -> driver.answerTo(call).messages().size()).containsExactly(2, 2, 2);
    }

    @Test
    void retryHoldsBackItsOwnKeyOnlyAndWaitsLongerEachTime() {
        var driver = new Driver(Mode.KEY_SHARED).publish("a1 a2 b1 b2");
        List<Message> first = driver.receive("x", 10);
        assertThat(show(first)).isEqualTo("a1 b1");
        driver.nack(first.subList(0, 1));
        driver.ack(first.subList(1, 2));
        assertThat(show(driver.receive("y", 10))).isEqualTo("b2");
        assertThat(driver.ledger.progress().blocking().get(0))
                .isEqualTo(new DeliveryProgress.Blocker("a", 0, 0, 2, "Waiting for another attempt, after: no"));
        driver.pass(1000);
        driver.nack(driver.receive("y", 10));
        driver.pass(1999);
        assertThat(driver.receive("y", 10)).isEmpty();
        driver.pass(1);
        assertThat(show(driver.receive("y", 10))).isEqualTo("a1#3");
    }

    @Test
    void failureTakesBackTheLaterMessagesOfItsKey() {
        var driver = new Driver(Mode.EXCLUSIVE).publish("a1 a2 b1");
        List<Message> all = driver.receive("x", 10);
        driver.nack(all.subList(0, 1));
        assertThat(driver.ack(all.subList(1, 3))).containsExactly(all.get(1).id());
        driver.pass(1000);
        assertThat(show(driver.receive("x", 10))).isEqualTo("a1#2 a2");
    }

    @Test
    void extendedLeaseLastsAndALapsedOneCannotBeAcknowledged() {
        var driver = new Driver(Mode.SHARED).publish("a1 b1");
        List<Message> both = driver.receive("x", 10);
        driver.pass(LEASE - 1);
        driver.call(SubscriptionCall.settle(SubscriptionCall.Settlement.extensions(ids(both.subList(0, 1)))));
        driver.pass(1);
        assertThat(show(driver.receive("y", 10))).isEqualTo("b1#2");
        assertThat(driver.ack(both)).containsExactly(both.get(1).id());
    }

    @Test
    void attemptsOutliveOwnersAndEndInADeadLetterThatIsReplayedOnce() {
        var driver = new Driver(Mode.KEY_SHARED).publish("a1 a2");
        for (int attempt = 1; attempt <= 5; attempt++) {
            List<Message> messages = driver.receive("x", 10);
            assertThat(messages).extracting(Message::attempt).containsExactly(attempt);
            driver.nack(messages);
            driver.restart();
            driver.pass(8000);
        }
        assertThat(driver.deadLetters)
                .extracting(Ledger.Failed::reason)
                .containsExactly("Gave up after 5 attempts: no");
        driver.ack(driver.receive("x", 10));
        driver.ledger.replayUpTo(1);
        driver.step();
        driver.restart();
        List<Message> replayed = driver.receive("x", 10);
        assertThat(show(replayed)).isEqualTo("a1");
        driver.ack(replayed);
        driver.restart();
        assertThat(driver.receive("x", 10)).isEmpty();
    }

    @Test
    void messageThatCrashesConsumersTakesNoOtherWithIt() {
        var driver = new Driver(Mode.SHARED).publish("a1 poison b1");
        var done = new ArrayList<Message>();
        for (int round = 0; round < 10; round++) {
            List<Message> messages = driver.receive("consumer" + round, 10);
            if (!show(messages).contains("poison")) {
                driver.ack(messages);
                done.addAll(messages);
            }
            driver.pass(LEASE);
        }
        assertThat(show(done)).isEqualTo("a1#5 b1#5");
        assertThat(driver.deadLetters).hasSize(1);
    }

    @Test
    void repeatedCallGetsTheSameMessagesAndAnOvertakenOneGetsNone() {
        var driver = new Driver(Mode.SHARED).publish("a1 b1 c1");
        SubscriptionCall first = SubscriptionCall.receive("x", new SubscriptionCall.Demand(1, 0, false));
        List<String> ids = ids(driver.call(first).messages());
        driver.restart();
        assertThat(ids(driver.call(first).messages())).hasSize(1).isEqualTo(ids);
        assertThat(show(driver.receive("x", 1))).isEqualTo("b1");
        assertThat(driver.call(first).messages()).isEmpty();
    }

    @Test
    void keyWithAHugeBacklogBehindItsRetryTakesNoMemoryAndLosesNothing() {
        var driver = new Driver(Mode.KEY_SHARED);
        IntStream.range(0, 3000).forEach(i -> driver.publish("a" + i));
        driver.publish("b1");
        driver.nack(driver.receive("x", 10));
        List<Message> other = driver.receive("x", 10);
        assertThat(show(other)).isEqualTo("b1");
        driver.ack(other);
        driver.restart();
        assertThat(driver.ledger.progress().unfinished()).isEqualTo(3000);
        assertThat(driver.ledger.floors()).containsEntry(0, 0L);

        driver.pass(1000);
        for (int i = 0; i < 3000; i++) {
            List<Message> next = driver.receive("x", 10);
            assertThat(next).extracting(Message::text).containsExactly("a" + i);
            driver.ack(next);
        }
        assertThat(driver.mostInMemory).isLessThan(110);
        assertThat(driver.ledger.floors()).containsEntry(0, 3001L);
    }
}
