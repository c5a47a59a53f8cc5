package dev.jetlane.gateway.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.api.Application;
import dev.jetlane.gateway.Apps;
import dev.jetlane.gateway.JsonApi;
import dev.jetlane.gateway.LocalStack;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** A carry-over or a switch counts nothing twice, loses nothing, and takes nothing back. */
@ExtendWith(LocalStack.Shared.class)
class ViewVersionsTest {
    private final LocalStack stack;
    private final JsonApi api;
    private final Deployed deployed;

    ViewVersionsTest(LocalStack stack) {
        this.stack = stack;
        api = new JsonApi(stack);
        deployed = new Deployed(stack);
    }

    @AfterEach
    void undeploy() {
        deployed.close();
    }

    @Test
    void aLetterThatTheFixedVersionInheritsCountsOnce() {
        List<String> letter = List.of(payment("1,000"));
        deployed.deploy(UpgradeApps.Strict.class, Map.of("name", "up_fixed"), "");
        api.awaitRead("up_fixed", api.publish("up_fixed", payment("1"), payment("1,000")));
        deployed.deploy(UpgradeApps.Lenient.class, Map.of("name", "up_fixed"), Deployed.CARRY_OVER);
        deployed.switchTo("up_fixed", "v2");
        deployed.awaitLetters("up_fixed", "v2", letter);
        assertThat(api.letters("up_fixed")).isEqualTo(letter);

        for (int round = 0; round < 2; round++) {
            api.replay("up_fixed");

            deployed.awaitLetters("up_fixed", "v2", List.of());
            deployed.awaitLetters("up_fixed", "v1", letter);
            api.awaitRow("up_fixed/ann", "{'total':1001}");
            api.awaitRow("up_fixed/ann?version=v1", "{'total':1}");
        }
        assertThat(api.letters("up_fixed")).isEmpty();
    }

    @Test
    void aStateWithARenamedFieldIsNotCarriedOver() {
        assertThat(refusal("up_renamed", UpgradeApps.Strict.class, UpgradeApps.OtherField.class))
                .contains("total");
        api.awaitRow("up_renamed/ann", "{'total':1001}");
    }

    @Test
    void statesAreNotCarriedOverToOtherKeys() {
        assertThat(refusal("up_regions", UpgradeApps.Strict.class, UpgradeApps.OtherKey.class))
                .containsIgnoringCase("key");
        api.awaitRow("up_regions/ann", "{'total':1001}");
    }

    @Test
    void latestRowsAreNotCarriedOverToOtherRows() {
        assertThat(refusal("up_latest", UpgradeApps.LatestAmount.class, UpgradeApps.LatestOrigin.class))
                .containsIgnoringCase("row");
        api.awaitRow("up_latest/ann", "{'amount':'1'}");
    }

    @Test
    void aCounterNeverGoesBackwardsInASwitchToASlowerVersion() {
        deployed.deploy(UpgradeApps.Strict.class, Map.of("name", "up_slow"), "");
        deployed.deploy(UpgradeApps.Slow.class, Map.of("name", "up_slow"), "");
        api.awaitRead("up_slow", api.publish("up_slow", payment("1")));
        var totals = new ConcurrentLinkedQueue<Long>();

        // The slow version is always two or three events behind, and never more.
        var underWay = new ArrayDeque<String>();
        var events = new Repeating(Duration.ZERO, () -> {
            underWay.add(api.publish("up_slow", payment("1")));
            if (underWay.size() == 3) {
                api.call("GET", "/api/views/up_slow/ann?version=v2", "", "Jetlane-After", underWay.remove());
            }
        });
        try (events;
                var reads = new Repeating(
                        Duration.ofMillis(5),
                        () -> totals.add(
                                api.get("/api/views/up_slow/ann").path("total").asLong()))) {
            for (int round = 0; round < 3; round++) {
                events.awaitMore(3);
                deployed.switchTo("up_slow", "v2");
                reads.awaitMore(5);
                deployed.switchBack("up_slow");
            }
        }

        assertThat(List.copyOf(totals)).isSorted();
        api.awaitRow("up_slow/ann?version=v2", "{'total':%d}".formatted(1 + events.done()));
    }

    /** Why the carry-over was refused. The first version is given one more event afterwards. */
    private String refusal(String name, Class<? extends Application> first, Class<? extends Application> second) {
        deployed.deploy(first, Map.of("name", name), "");
        api.awaitRead(name, api.publish(name, payment("1000")));

        String reason = stack.deploy(Apps.jar(second), Map.of("name", name), Deployed.CARRY_OVER)
                .problem(409);

        stack.get("/api/views/" + name + "/ann?version=v2").problem(404);
        api.publish(name, payment("1"));
        return reason;
    }

    private static String payment(String amount) {
        return "{'account':'ann','region':'north','amount':'%s'}".formatted(amount);
    }
}
