package dev.jetlane.routing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.jetlane.refusal.Refused;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoutesFileTest {
    private static final RouteTable NINE_TO_ONE = RouteTable.EMPTY.with("status", Weights.of(Map.of("v1", 9, "v2", 1)));

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"status\": {\"v1\": 9, \"v2\": 1}}",
                "\uFEFF{\r\n\t\"status\": {\"v2\": 1.0, \"v1\": 9e0}\r\n}\r\n\r\n",
                "{\"status\": {\"v1\": \"9\", \"v2 \": \" 1\",},} // canary",
            })
    void fileAsPeopleSaveItMeansTheSame(String text) {
        for (Charset encoding : List.of(UTF_8, StandardCharsets.UTF_16LE, StandardCharsets.UTF_16BE)) {
            assertThat(RoutesFile.parse(text.getBytes(encoding))).isEqualTo(NINE_TO_ONE);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"s": {"v1": -1, "v2": 2}}          | version 'v1' has the negative weight -1
            {"s": {"v1": 0, "v2": 0}}           | 's': all weights are zero
            {"s": {}}                           | all weights are zero
            {"s": {"v1": 1, "v1": 2}}           | version 'v1' is repeated
            {"s": {"v1": 1}, "s": {"v2": 1}}    | service 's' is repeated
            {"s": {"v1": "0,5"}}                | weight '0,5'
            {"s": {"v1": "NaN"}}                | weight 'NaN'
            {"s": {"v1": null}}                 | weight 'null'
            {"s": {"v1": NaN}}                  | 'v1' has weight NaN
            {"s": {"v1": 1e999}}                | weight Infinity
            {"s": {"v1": [1]}}                  | use a number
            {"s": {"v_1": 1}}                   | 'v_1' is not allowed
            {"api": {"v1": 1}}                  | a path of the gateway
            {"v1": 9, "v2": 1}                  | needs an object of weights
            [{"v1": 1}]                         | must be a JSON object
            {"s": {"v1": 1}} {"t": {"v1": 1}}   | more after the closing brace
            {"s": {"v1": 0,5}}                  | line 1, column 16
            {"s": {"v1":                        | not valid JSON
            ``                                  | empty
            """)
    void badFileIsRefusedWithItsCause(String text, String cause) {
        assertThatThrownBy(() -> RoutesFile.parse(text.getBytes(UTF_8)))
                .isInstanceOf(Refused.class)
                .message()
                .containsIgnoringCase(cause);
    }

    @Test
    void fileOverTheLimitIsRefused() {
        assertThatThrownBy(() -> RoutesFile.parse(new byte[RoutesFile.MAX_BYTES + 1]))
                .hasMessageContaining("limit");
    }

    @Test
    void assignmentsAreReadLikeAFile() {
        assertThat(RoutesFile.parseAssignments("status", List.of("v1=9", "v2=1.0")))
                .isEqualTo(NINE_TO_ONE);
        assertThatThrownBy(() -> RoutesFile.parseAssignments("status", List.of("v1")))
                .hasMessageContaining("VERSION=WEIGHT");
        assertThatThrownBy(() -> RoutesFile.parseAssignments("status", List.of("v1=1", "v1=2")))
                .hasMessageContaining("repeated");
    }

    @Test
    void whatIsWrittenReadsBackAndDamageIsOnlyEverARefusal() {
        var random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            RouteTable routes = RouteTable.EMPTY;
            for (int service = random.nextInt(4); service > 0; service--) {
                double tiny = random.nextDouble() * Math.pow(10, -random.nextInt(9));
                routes = routes.with("s" + service, Weights.of(Map.of("v1", 1 + random.nextInt(99), "v2", tiny)));
            }
            byte[] file = RoutesFile.format(routes).getBytes(UTF_8);
            assertThat(RoutesFile.parse(file)).isEqualTo(routes);

            file[random.nextInt(file.length)] = (byte) random.nextInt();
            Throwable refusal = catchThrowable(() -> RoutesFile.parse(file));
            assertThat(refusal == null || refusal instanceof Refused)
                    .as("%s", refusal)
                    .isTrue();
        }
    }
}
