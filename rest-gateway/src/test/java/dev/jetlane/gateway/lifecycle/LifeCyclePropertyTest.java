package dev.jetlane.gateway.lifecycle;

import static dev.jetlane.gateway.JsonApi.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.gateway.JsonApi;
import dev.jetlane.gateway.LocalStack;
import dev.jetlane.gateway.lifecycle.TolerantApp.Numbered;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/**
 * Through any sequence of steps, each version has counted each event that it accepts once, and lists and counts the
 * others as its dead letters until they are discarded.
 */
@ExtendWith(LocalStack.Shared.class)
class LifeCyclePropertyTest {
    private static final int WORST_FLAW = 3;

    private final JsonApi api;
    private final Deployed deployed;
    private final List<Numbered> events = new ArrayList<>();
    private final List<Expected> versions = new ArrayList<>();
    private final List<String> story = new ArrayList<>();
    private final List<String> positions = new ArrayList<>();
    private String name = "";
    private int active;
    private int previous = -1;

    private enum Step {
        PUBLISH(5),
        BAD_EVENT(7),
        CARRY_OVER(3),
        REBUILD(1),
        SWITCH(4),
        BACK(2),
        REPLAY(5),
        DISCARD(2);

        private final int times;

        Step(int times) {
            this.times = times;
        }
    }

    /** What one version must hold. */
    private record Expected(String version, int tolerance, List<Numbered> counted, List<Numbered> open) {
        void take(Numbered event) {
            (event.flaw() <= tolerance ? counted : open).add(event);
        }

        void replay() {
            List<Numbered> letters = List.copyOf(open);
            open.clear();
            letters.forEach(this::take);
        }
    }

    LifeCyclePropertyTest(LocalStack stack) {
        api = new JsonApi(stack);
        deployed = new Deployed(stack);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void eachAcceptedEventCountsOnceAndCountsOfLettersEqualTheirLists(long seed) {
        var random = new Random(seed);
        name = "life_" + seed;
        var steps = new ArrayList<Step>();
        Stream.of(Step.values()).forEach(step -> steps.addAll(Collections.nCopies(step.times, step)));
        Collections.shuffle(steps, random);
        try (deployed) {
            deploy(0, "");
            publish(0, random);
            for (Step step : steps) {
                story.add(step.toString());
                take(step, random);
                // Good events stay under way, so that the next step meets them.
                if (step != Step.PUBLISH) {
                    check();
                }
            }
            publish(0, random);
            check();
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError("Seed %d failed after %s: %s".formatted(seed, story, e.getMessage()), e);
        }
    }

    private void take(Step step, Random random) {
        switch (step) {
            case PUBLISH -> publish(0, random);
            case BAD_EVENT -> publish(1 + random.nextInt(WORST_FLAW), random);
            case CARRY_OVER -> {
                Expected heir = deploy(random.nextInt(WORST_FLAW), Deployed.CARRY_OVER);
                heir.counted().addAll(versions.get(active).counted());
                heir.open().addAll(versions.get(active).open());
            }
            case REBUILD -> events.forEach(deploy(random.nextInt(WORST_FLAW), "")::take);
            case SWITCH -> {
                int next = random.nextInt(versions.size());
                story.add(versions.get(next).version());
                deployed.switchTo(name, versions.get(next).version());
                activate(next);
            }
            case BACK -> {
                if (previous >= 0) {
                    deployed.switchBack(name);
                    activate(previous);
                }
            }
            case REPLAY -> onLetters("POST", "/replay", random, Expected::replay);
            case DISCARD ->
                onLetters("DELETE", "", random, version -> version.open().clear());
        }
    }

    private void activate(int next) {
        if (next != active) {
            previous = active;
            active = next;
        }
    }

    /** Events with no record key all go to one partition, so some must move to the shard of their key. */
    private void publish(int flaw, Random random) {
        var event = new Numbered("k" + random.nextInt(4), events.size(), flaw);
        story.add(json(event));
        positions.add(api.publish(name + (random.nextBoolean() ? "?key=key" : ""), json(event)));
        events.add(event);
        versions.forEach(version -> version.take(event));
    }

    private Expected deploy(int tolerance, String query) {
        var version = new Expected("v" + (versions.size() + 1), tolerance, new ArrayList<>(), new ArrayList<>());
        story.add(version.version() + " tolerates " + tolerance);
        deployed.deploy(
                TolerantApp.class,
                Map.of("name", name, "version", version.version(), "tolerance", String.valueOf(tolerance)),
                query);
        versions.add(version);
        return version;
    }

    /** Acts on the letters of every version, or of one. */
    private void onLetters(String method, String path, Random random, Consumer<Expected> effect) {
        boolean all = random.nextBoolean();
        Expected one = versions.get(random.nextInt(versions.size()));
        story.add(all ? "all" : one.version());
        api.call(method, "/api/dead-letters/" + name + path + (all ? "" : "?version=" + one.version()), "");
        (all ? versions : List.of(one)).forEach(effect);
    }

    private void check() {
        for (Expected version : versions) {
            awaitCounted("?version=" + version.version(), version);
            deployed.awaitLetters(name, version.version(), values(version.open()));
        }
        awaitCounted("", versions.get(active));
        assertThat(api.letters(name))
                .containsExactlyInAnyOrderElementsOf(values(versions.get(active).open()));
    }

    private void awaitCounted(String query, Expected version) {
        eventually(() -> assertThat(
                        api.call("GET", "/api/views/" + name + query, "", "Jetlane-After", String.join(",", positions))
                                .valueStream()
                                .flatMap(row -> row.path("numbers").valueStream())
                                .map(JsonNode::asInt))
                .as("the events in %s", version.version())
                .containsExactlyInAnyOrderElementsOf(
                        version.counted().stream().map(Numbered::number).toList()));
    }

    private static List<String> values(List<Numbered> letters) {
        return letters.stream().map(LifeCyclePropertyTest::json).toList();
    }

    private static String json(Numbered event) {
        return "{'key':'%s','number':%d,'flaw':%d}".formatted(event.key(), event.number(), event.flaw());
    }
}
