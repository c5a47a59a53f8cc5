package dev.jetlane.routing.rollout;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.jetlane.routing.rollout.Difference.Kind;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AnswerComparisonTest {
    @Test
    void addedFieldsAreReportedButStopNothing() {
        assertThat(compare("{'a':1}", "{'a':1,'status':'red'}"))
                .containsExactly(new Difference(
                        "status", Kind.ADDED, 1, List.of(new Difference.Example("/s/k", "", "\"red\""))));
    }

    @Test
    void changedAndMissingFieldsAreNamedByPath() {
        assertThat(compare(
                        "{'a':1,'b':null,'items':[{'p':1},{'p':2}],'c':[1]}",
                        "{'a':'1','items':[{'p':3},{'p':4}],'c':[]}"))
                .extracting(Difference::field, Difference::kind)
                .containsExactlyInAnyOrder(
                        tuple("a", Kind.CHANGED),
                        tuple("b", Kind.MISSING),
                        tuple("items[].p", Kind.CHANGED),
                        tuple("c[].length", Kind.CHANGED));
    }

    @Test
    void orderOfFieldsAndSpellingOfNumbersDoNotMatter() {
        assertThat(compare("{'a':1,'b':2.50,'c':1e2}", "{'c':100,'b':2.5,'a':1.0}"))
                .isEmpty();
    }

    @Test
    void anIgnoredNameCoversThatFieldAtAnyDepthAndNoOther() {
        assertThat(compare(
                        "[{'age':1,'ageSeconds':1,'meta':{'x':1}}]",
                        "[{'age':2,'ageSeconds':2,'meta':{}}]",
                        "age",
                        "meta"))
                .extracting(Difference::field, Difference::kind)
                .containsExactlyInAnyOrder(
                        tuple("[].age", Kind.IGNORED),
                        tuple("[].meta.x", Kind.IGNORED),
                        tuple("[].ageSeconds", Kind.CHANGED));
    }

    @Test
    void anErrorCannotBeIgnoredButAnotherStatusCan() {
        assertThat(settle(() -> ok("{}"), () -> status(500), "(status)"))
                .extracting(Difference::kind)
                .containsExactly(Kind.THROWS);
        assertThat(settle(() -> ok("{}"), () -> status(404), "(status)"))
                .extracting(Difference::kind)
                .containsExactly(Kind.IGNORED);
        assertThat(settle(() -> ok("{}"), () -> status(404)))
                .extracting(Difference::kind)
                .containsExactly(Kind.CHANGED);
    }

    @Test
    void aCandidateMayAnswerWhereTheStableVersionThrows() {
        assertThat(settle(() -> status(500), () -> ok("{}"))).isEmpty();
    }

    @Test
    void stateThatChangesBetweenAnswersNeverStopsARollout() {
        for (int seed = 0; seed < 5000; seed++) {
            Supplier<VersionAnswer> row = changingRow(new Random(seed), 0);
            assertThat(settle(row, row))
                    .as("seed %d", seed)
                    .noneMatch(each -> each.kind().stopsRollout());
        }
    }

    @Test
    void aWrongFieldIsFoundWhileTheRestOfTheRowChanges() {
        for (int seed = 0; seed < 500; seed++) {
            var random = new Random(seed);
            assertThat(settle(changingRow(random, 0), changingRow(random, 1)))
                    .as("seed %d", seed)
                    .anyMatch(each -> each.field().equals("limit") && each.kind() == Kind.CHANGED);
        }
    }

    @Test
    void aRandomIdVariesButMayNotGoMissing() {
        var random = new Random(1);
        Supplier<VersionAnswer> withId = () -> ok("{'id':%d}".formatted(random.nextLong()));
        assertThat(settle(withId, withId)).extracting(Difference::kind).containsExactly(Kind.VARIES);
        assertThat(settle(withId, () -> ok("{}"))).extracting(Difference::kind).containsExactly(Kind.MISSING);
    }

    @Test
    void findingsStayBoundedAndKeepWhatStopsTheRollout() {
        String added = IntStream.range(0, 500).mapToObj("'a%d':1"::formatted).collect(Collectors.joining(","));
        List<Difference> merged =
                Difference.merge(List.of(), compare("{'z':'%s'}".formatted("x".repeat(9999)), "{" + added + "}"));
        assertThat(merged).hasSize(50);
        assertThat(merged.get(0).kind()).isEqualTo(Kind.MISSING);
        assertThat(merged.get(0).examples().get(0).stable()).hasSize(120);
    }

    /** A row that may change before every read: a counter, a flag that flips back and forth, a field that comes and goes. */
    private static Supplier<VersionAnswer> changingRow(Random random, int limit) {
        double pace = random.nextDouble();
        int[] count = {0};
        int[] dice = {0};
        return () -> {
            if (random.nextDouble() < pace) {
                count[0]++;
                dice[0] = random.nextInt(8);
            }
            return ok("{'limit':%d,'count':%d,'hot':%b,'recent':%s%s}"
                    .formatted(
                            limit,
                            count[0],
                            (dice[0] & 1) == 0,
                            (dice[0] & 2) == 0 ? "[1]" : "[1,2]",
                            dice[0] < 4 ? "" : ",'alarm':1"));
        };
    }

    private static List<Difference> compare(String stable, String candidate, String... ignore) {
        return settle(() -> ok(stable), () -> ok(candidate), ignore);
    }

    private static List<Difference> settle(
            Supplier<VersionAnswer> stable, Supplier<VersionAnswer> candidate, String... ignore) {
        var comparison = new AnswerComparison("/s/k", List.of(ignore), stable.get(), candidate.get());
        for (int asked = 0; !comparison.isSettled(); asked++) {
            assertThat(asked).isLessThan(50);
            comparison.stableAnswered(stable.get());
            comparison.candidateAnswered(candidate.get());
        }
        return comparison.differences();
    }

    private static VersionAnswer ok(String json) {
        return VersionAnswer.of(200, json.replace('\'', '"').getBytes(UTF_8));
    }

    private static VersionAnswer status(int status) {
        return VersionAnswer.of(status, new byte[0]);
    }
}
