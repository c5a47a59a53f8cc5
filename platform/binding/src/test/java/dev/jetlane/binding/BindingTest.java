package dev.jetlane.binding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jetlane.api.spec.TimeRules;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class BindingTest {
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");

    private final Binding binding = new Binding();

    record Reading(String serialNum, Instant eventTime, double bitTemp, Integer bitRPM) {}

    record Line(String code, int quantity) {
        Line {
            if (quantity == 0) {
                throw new IllegalArgumentException("A line needs a quantity");
            }
        }
    }

    record Order(List<Line> lines, Map<String, Double> prices, Instant due) {}

    private <T> T read(Class<T> type, String json) {
        return binding.input(type, TimeRules.UNDECLARED)
                .read(json.replace('\'', '"').getBytes(UTF_8));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'serialNum':'7','eventTime':1772366400000,'bitTemp':20.5,'bitRPM':900}",
                " { 'bitRPM' : 900.0, 'bitTemp' : 2.05e1, 'eventTime' : '2026-03-01T12:00:00Z', 'serialNum' : 7 }\r\n",
                "{'Serial Num':'7','EVENT_TIME':'2026-03-01 13:00+01','bittemp':' 20.5 ','BitRpm':'900'}",
                "{'serialNum':'\\u0037','eventTime':'1772366400000','bitTemp':20.50,'bitRPM':900,'more':{'a':[1]}}",
                "{'SERIALNUM':'8','serialNum':'7','serial_num':'9','eventTime':'2026-03-01T07:00:00.000-0500','bitTemp':20.5,'bitRPM':900}",
                "{'serialNum':'7','eventTime':'2026-03-01T13:00:00+01:00[Europe/Paris]','bitTemp':20.5,'bitRPM':900}"
            })
    void spellingsOfOneEventReadAlike(String json) {
        assertThat(read(Reading.class, json)).isEqualTo(new Reading("7", NOON, 20.5, 900));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {'serialNum':'a'}                                | Field 'bitTemp' is missing
            {'bitTemp':null}                                 | Field 'bitTemp' is missing
            {'bitTemp':''}                                   | Field 'bitTemp' is missing
            {'bitTemp':'NaN'}                                | 'NaN' is not a number
            {'bitTemp':NaN}                                  | Not valid JSON
            {'bitTemp':1e999}                                | does not fit
            {'bitTemp':'20,5'}                               | Field 'bitTemp': '20,5' is not a number
            {'bitTemp':[1]}                                  | not a number
            {'bitTemp':1,'bitRPM':1.5}                       | does not fit a field of type int
            {'bitTemp':1,'bitRPM':1e999999999}               | does not fit
            {'bitTemp':1,'eventTime':1772366400}             | must be seconds
            {'bitTemp':1,'eventTime':'2026-03-01T12:00:00'}  | has no zone
            {'bitTemp':1,'eventTime':'01/03/2026'}           | is not a time
            {'bitTemp':1,'eventTime':'2026-02-30T12:00:00Z'} | is not a time
            {'bitTemp':1                                     | Not valid JSON
            {'bitTemp':1}{'bitTemp':2}                       | Trailing token
            [1]                                              | Expected a JSON object
            null                                             | The value is null
            """)
    void whatWouldMisleadIsRefusedWithItsCause(String json, String cause) {
        assertThatThrownBy(() -> read(Reading.class, json))
                .isInstanceOf(Unreadable.class)
                .hasMessageContaining(cause);
    }

    @Test
    void declaredZoneAndUnitSettleTimes() {
        JsonReader<Reading> reader =
                binding.input(Reading.class, new TimeRules(ZoneId.of("Europe/Paris"), TimeUnit.SECONDS));
        assertThat(reader.read("{\"bitTemp\":1,\"eventTime\":1772366400.25}".getBytes(UTF_8))
                        .eventTime())
                .isEqualTo(NOON.plusMillis(250));
        assertThat(reader.read("{\"bitTemp\":1,\"eventTime\":\"2026-03-01 13:00:00\"}".getBytes(UTF_8))
                        .eventTime())
                .isEqualTo(NOON);
    }

    @Test
    void nestedRecordsFollowTheSameRules() {
        assertThat(read(
                        Order.class,
                        "{'Lines':[{'Code':'00123','Quantity':'2'}],'prices':{'a':'1.5'},'due':1772366400000}"))
                .isEqualTo(new Order(List.of(new Line("00123", 2)), Map.of("a", 1.5), NOON));
        assertThatThrownBy(() -> read(Order.class, "{'lines':[{'quantity':0}]}"))
                .hasMessage("Field 'lines': A line needs a quantity");
        assertThatThrownBy(() -> read(Order.class, "{'prices':{'a':'NaN'}}")).hasMessageContaining("not a number");
    }

    @Test
    void deepNestingAndBytesThatAreNotUtf8AreRefused() {
        assertThatThrownBy(() -> read(Reading.class, "{'bitTemp':1,'x':" + "[".repeat(100) + "]".repeat(100) + "}"))
                .hasMessageContaining("nesting depth");
        byte[] latin = "{\"bitTemp\":1,\"serialNum\":\"café!\"}".getBytes(StandardCharsets.ISO_8859_1);
        assertThatThrownBy(
                        () -> binding.input(Reading.class, TimeRules.UNDECLARED).read(latin))
                .hasMessageContaining("UTF-8");
    }

    @Test
    void rowsReadBackAsWrittenEvenWhereInputWouldBeRefused() {
        var row = new Reading("naïve \"1\"", Instant.EPOCH, Double.NaN, null);
        assertThat(binding.rows(Reading.class).read(binding.json(row))).isEqualTo(row);
    }

    static final class Totals {
        private final Map<String, BigDecimal> byCode = new HashMap<>();
        private double[] recent = {};
        private Instant last;
    }

    @Test
    void statesKeepTheirPrivateFields() {
        var totals = new Totals();
        totals.byCode.put("a", new BigDecimal("1.50"));
        totals.recent = new double[] {0.1, Double.NEGATIVE_INFINITY};
        totals.last = NOON.plusNanos(1);
        StateCodec<Totals> codec = binding.state(Totals.class, Totals::new);
        Totals restored = codec.read(codec.write(totals));
        assertThat(restored.byCode).isEqualTo(totals.byCode);
        assertThat(restored.recent).isEqualTo(totals.recent);
        assertThat(restored.last).isEqualTo(totals.last);
        assertThatThrownBy(() -> binding.state(ArrayList.class, null)).hasMessageContaining("state class of your own");
    }
}
