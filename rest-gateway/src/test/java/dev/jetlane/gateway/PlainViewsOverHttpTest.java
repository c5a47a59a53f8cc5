package dev.jetlane.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(LocalStack.Shared.class)
class PlainViewsOverHttpTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final LocalStack stack;

    PlainViewsOverHttpTest(LocalStack stack) {
        this.stack = stack;
    }

    private LocalStack.Answer create(String view, String options) {
        String body = "{'topic':'%s','key':'id'%s}".formatted(view, options);
        return stack.call("PUT", "/api/views/" + view, body.replace('\'', '"'));
    }

    /** Publishes the events, and gives the row of the key {@code a}. */
    private String rowAfter(String view, String... events) {
        String position = stack.publish(
                view, Stream.of(events).map(event -> event.replace('\'', '"')).toArray(String[]::new));
        return stack.call("GET", "/api/views/" + view + "/a", "", "Jetlane-After", position)
                .text();
    }

    @Test
    void zoneAndUnitSettleWhichEventIsTheLatest() {
        String options = ",'time':'at','zone':'Europe/Paris','timeUnit':'seconds'";
        create("zoned", options).ok();
        // These are 09:00:01, 09:00:00 and 08:59:59 in UTC.
        assertThat(rowAfter(
                        "zoned",
                        "{'id':'a','at':'2025-03-04T08:59:59Z'}",
                        "{'id':'a','at':1741078801}",
                        "{'id':'a','at':'2025-03-04 10:00:00'}"))
                .contains("1741078801");
        create("zoned", options).ok();
        assertThat(create("zoned", ",'time':'at','zone':'UTC'").problem(409)).contains("new version");
        assertThat(create("unzoned", ",'time':'at','zone':'Mars'").problem(400)).contains("'Mars' is not a zone");
        assertThat(create("unzoned", ",'time':'at','timeUnit':'ticks'").problem(400))
                .contains("not a time unit");
        assertThat(create("unzoned", ",'zone':'UTC'").problem(400)).contains("time field");
    }

    @Test
    void deadLettersNameTheCauseAndTheOption() {
        create("doubted", ",'time':'at'").ok();
        rowAfter(
                "doubted",
                "{'id':'a','at':'2025-03-04 10:00:00'}",
                "{'id':'a','at':1741078801}",
                "{'ID':'a','Id':'b','at':1741078801000}",
                IntStream.range(0, 1000)
                        .mapToObj("'f%d':1"::formatted)
                        .collect(Collectors.joining(",", "{'id':'a',", "}")));
        await().atMost(PATIENCE)
                .untilAsserted(
                        () -> assertThat(stack.get("/api/dead-letters/doubted").text())
                                .contains("--zone", "--time-unit", "'ID' and 'Id'", "1001 fields; the limit is 1000"));
    }

    @Test
    void aComparisonSeesFarDigitsAndPassesOverTrailingZeros() {
        var api = new JsonApi(stack);
        create("priced", "").ok();
        api.call("PUT", "/api/views/priced", "{'topic':'repriced','key':'id','version':'v2'}");
        api.publish("priced", "{'id':'a','n':0.10000000000000000001,'m':1.5}", "{'id':'b','n':[2.50]}");
        api.publish("repriced", "{'id':'a','n':0.10000000000000000002,'m':1.50}", "{'id':'b','n':[2.5]}");

        JsonApi.eventually(() -> assertThat(
                        stack.get("/api/upgrades/priced/compare?version=v2").text())
                .contains("\"same\":1,\"different\":1,", "\"fields\":{\"n\":1}", "0.10000000000000000002"));
    }

    @Test
    void rowsAndSqlKeepEveryDigit() {
        create("digits", "").ok();
        assertThat(rowAfter("digits", "{'id':'b','n':12345678901234567890123}", "{'id':'a','n':99999999999999.99}"))
                .contains("99999999999999.99");
        String query = "{\"query\":\"SELECT MIN(n), MAX(n), SUM(n) FROM digits\"}";
        await().atMost(PATIENCE)
                .untilAsserted(
                        () -> assertThat(stack.call("POST", "/api/sql", query).text())
                                .contains("[99999999999999.99,12345678901234567890123,12345679001234567890122.99]"));
    }
}
