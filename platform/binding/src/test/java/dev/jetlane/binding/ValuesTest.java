package dev.jetlane.binding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.jetlane.api.spec.TimeRules;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** A value arrives as it was sent, or is refused with the cause. */
class ValuesTest {
    private static final Binding BINDING = new Binding();

    @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
    sealed interface Payment {}

    @JsonTypeName("card")
    record Card(String id) implements Payment {}

    record Count(int units) {}

    record Parcel(String id, @JsonUnwrapped Count count) {}

    static final class Bean {
        public String stockCode;
    }

    static final class Hidden {
        String stockCode;
    }

    record Any(
            @JsonProperty("cust_nm") @JsonAlias("customer") String name,
            String stockCode,
            Payment payment,
            Parcel parcel,
            Bean bean,
            Hidden hidden,
            LocalDate day,
            @JsonFormat(pattern = "dd.MM.yyyy") LocalDate german,
            LocalDateTime local,
            Instant at,
            OffsetDateTime offset,
            ZonedDateTime zoned,
            Date date,
            Duration span,
            DayOfWeek weekday,
            Boolean flag,
            Byte tiny,
            Character letter,
            BigInteger big,
            Double real,
            OptionalInt maybe,
            int[] ints,
            double[] reals,
            Set<String> tags,
            Map<String, Integer> counts,
            Object any,
            JsonNode tree,
            String a_bc,
            String ab_c) {}

    private static byte[] bytes(String json) {
        return json.replace('\'', '"').getBytes(UTF_8);
    }

    private static <T> T read(Class<T> type, String json) {
        return BINDING.input(type, TimeRules.UNDECLARED).read(bytes(json));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'cust_nm':'Ann'                                    | 'cust_nm':'Ann'
            'CUST NM':'Ann'                                    | 'cust_nm':'Ann'
            'customer':'Bob','cust_nm':'Ann','Customer':'Cy'   | 'cust_nm':'Ann'
            'STOCKCODE':'a','stock_code':'b','stockCode':'c'   | 'stockCode':'c'
            'payment':{'ID':1.50,'type':'card'}                | 'payment':{'type':'card','id':'1.50'}
            'payment':{'type':'card','other':1}                | 'payment':{'type':'card','id':null}
            'parcel':{'Units':'2'}                             | 'parcel':{'id':null,'units':2}
            'bean':{'Stock Code':'a'}                          | 'bean':{'stockCode':'a'}
            'day':20260301                                     | 'day':'2026-03-01'
            'day':[2026,3,1]                                   | 'day':'2026-03-01'
            'german':'28.02.2026'                              | 'german':'28.02.2026'
            'local':'2026-03-01 12:00:01'                      | 'local':'2026-03-01T12:00:01'
            'offset':'2026-03-01T12:00:01+02:00'               | 'offset':'2026-03-01T12:00:01+02:00'
            'offset':1772366401000                             | 'offset':'2026-03-01T12:00:01Z'
            'zoned':'2026-10-25T02:30:01+01:00[Europe/Paris]'  | 'zoned':'2026-10-25T02:30:01+01:00[Europe/Paris]'
            'weekday':'monday'                                 | 'weekday':'MONDAY'
            'letter':7                                         | 'letter':'7'
            'real':-0.0                                        | 'real':-0.0
            'tags':['z','a','m']                               | 'tags':['z','a','m']
            'any':41                                           | 'any':41
            'any':{'a':[99999999999999.99,0.5,null]}           | 'any':{'a':[99999999999999.99,0.5,null]}
            'tree':[0.10,12345678901234567890123]              | 'tree':[0.10,12345678901234567890123]
            """)
    void valueComesBackWithItsPlainMeaning(String sent, String written) {
        String row = new String(BINDING.json(read(Any.class, "{" + sent + "}")), UTF_8);
        assertThat(row.replace('"', '\'')).contains(written);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'schema':{},'payload':{'stockCode':'a'}   | No field matches: the object has 'schema'
            'Stock Code':null,'STOCK_CODE':'b'        | The fields 'Stock Code' and 'STOCK_CODE' both match 'stockCode'
            'stockCode':'a','stockCode':'b'           | The field 'stockCode' is there twice
            'abc':'a'                                 | 'abc' could be 'a_bc' or 'ab_c'
            'bean':{'STOCKCODE':'a','stockcode':'b'}  | Field 'bean': The fields 'STOCKCODE' and 'stockcode' both match
            'bean':{'colour':'a'}                     | Field 'bean': No field matches
            'hidden':{'stockCode':'a'}                | its class has no field that is public
            'parcel':{'id':'a'}                       | Field 'units' is missing
            'payment':{'type':'cash'}                 | Field 'payment': Could not resolve type id 'cash'
            'day':20513                               | Field 'day': '20513' is not a date
            'day':'2026-03-01T23:00:00-05:00'         | has a time of day
            'german':'31.02.2026'                     | is no day of its month
            'local':'2026-03-01T12:00:00Z'            | has a zone
            'at':1700000000000000000                  | too large to be milliseconds; send that unit, or declare timeUnit
            'at':20260301120000                       | looks like the digits of a date
            'offset':1772366400                       | must be seconds
            'date':'2026-03-01T12:00:00'              | has no zone
            'span':1500                               | is not a duration
            'weekday':1                               | Field 'weekday': 1 is not a DayOfWeek
            'weekday':'1'                             | not one of the values
            'flag':2                                  | neither true nor false
            'tiny':200                                | does not fit a field of type byte
            'letter':65                               | does not fit a field of type char
            'big':1.5                                 | does not fit
            'real':1e-999                             | does not fit
            'maybe':1.5                               | Field 'maybe'
            'ints':[1.5]                              | Field 'ints': '1.5' does not fit
            'reals':['NaN']                           | is not a number
            'counts':{'a':1,'a':2}                    | The field 'a' is there twice
            'any':{'a':1,'a':2}                       | The field 'a' is there twice
            'tree':{'a':1,'a':2}                      | Duplicate
            """)
    void guessIsRefusedWithItsCause(String sent, String cause) {
        assertThatThrownBy(() -> read(Any.class, "{" + sent + "}"))
                .isInstanceOf(Unreadable.class)
                .hasMessageContaining(cause)
                .hasMessageNotContaining("Feature");
    }

    record Row(String id, @JsonProperty("cust_nm") String name) {}

    @Test
    void annotationsMeanTheSameInReadingAsInWriting() {
        assertThat(read(Row.class, "{'id':'1','cust_nm':'Ann'}")).isEqualTo(new Row("1", "Ann"));
        assertThat(read(Payment.class, "{'type':'card','id':'a'}")).isEqualTo(new Card("a"));
        assertThatThrownBy(() -> read(Row.class, "{'schema':1,'payload':2}")).hasMessageContaining("No field matches");
    }

    @Test
    void classWithNothingToWriteIsRefused() {
        assertThatThrownBy(() -> BINDING.json(new Hidden())).hasMessageContaining("no properties");
    }

    record Stored(Instant at, LocalDate day, ZonedDateTime zoned, DayOfWeek weekday, String stockCode) {}

    @Test
    void rowsThatAreStoredAlreadyStayReadable() {
        JsonReader<Stored> rows = BINDING.rows(Stored.class);
        Stored row = rows.read(
                bytes(
                        "{'at':'+53872825-06-16T22:13:20Z','day':'+57440-04-08','zoned':'2026-03-01T12:00:00Z','weekday':'TUESDAY','Stock Code':'a','STOCK_CODE':'b'} \t\n\r"));
        assertThat(List.of(row.day().getYear(), row.stockCode())).containsExactly(57440, "a");
        assertThat(rows.read(bytes("{'other':1}"))).isEqualTo(new Stored(null, null, null, null, null));
    }
}
