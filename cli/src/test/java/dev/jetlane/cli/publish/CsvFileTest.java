package dev.jetlane.cli.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.jetlane.cli.Run;
import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.json.JsonMapper;

class CsvFileTest {
    private static Run publish(byte[] file, String options) {
        return Run.withInput(
                file, ("publish t - --dry-run --format csv " + options).strip().split(" "));
    }

    static Stream<Arguments> readable() {
        return Stream.of(
                arguments("id,n\n00123,1\n124,2", "", "{'id':'00123','n':1}{'id':'124','n':2}"),
                arguments(
                        "code\n71053\n84406\n85123A\n12E3",
                        "",
                        "{'code':'71053'}{'code':'84406'}{'code':'85123A'}{'code':'12E3'}"),
                arguments(
                        "tel,card,ip\n+441234567,4000123412341234,192.168.100.200",
                        "",
                        "{'tel':'+441234567','card':'4000123412341234','ip':'192.168.100.200'}"),
                arguments("a,b\n1.10,TRUE\nn/a,false\n,", "", "{'a':1.10,'b':true}{'a':null,'b':false}"),
                arguments("country,n\nNA,1\nZA,2", "", "{'country':'NA','n':1}{'country':'ZA','n':2}"),
                arguments("a,b\n1.234,1e-05\n(5),−2.5", "", "{'a':1.234,'b':1e-05}{'a':-5,'b':-2.5}"),
                arguments(
                        "a;b;c\n£2;-1.234,50 €;5$5\n-£3;7 €;$",
                        "",
                        "{'a':2,'b':-1234.50,'c':'5$5'}{'a':-3,'b':7,'c':'$'}"),
                arguments("a,b\n$2.50,1\n€3.50,2", "", "{'a':'$2.50','b':1}{'a':'€3.50','b':2}"),
                arguments("a;b\n1.234;2,5", "", "{'a':1234,'b':2.5}"),
                arguments("a;b\n1,234;x", "--decimal comma", "{'a':1.234,'b':'x'}"),
                arguments("a;b\n1,234;x", "--decimal point", "{'a':1234,'b':'x'}"),
                arguments(
                        "v,n\n1.10,1\n1.2,2\n1.2.10,3",
                        "--text V",
                        "{'v':'1.10','n':1}{'v':'1.2','n':2}{'v':'1.2.10','n':3}"),
                arguments("d,n\n01/02/2026,1\n13/02/2026,2", "", "{'d':'2026-02-01','n':1}{'d':'2026-02-13','n':2}"),
                arguments("d,n\n12/1/10 8:26 PM,1", "--dates mdy", "{'d':'2010-12-01 20:26:00','n':1}"),
                arguments(
                        "d,n\n2026-07-01 08:26:00,1", "--zone Europe/Paris", "{'d':'2026-07-01T08:26:00+02:00','n':1}"),
                arguments(",a,b\n0,x,1", "", "{'column1':0,'a':'x','b':1}"),
                arguments("a,b\nx,1\na,b\ny,2", "", "{'a':'x','b':1}{'a':'y','b':2}"),
                arguments("product,2025\nx,1", "--key product", "{'product':'x','2025':1}"),
                arguments("Exported by;Ann\n\nBeer Name;Stock\nx;1", "--key beerName", "{'Beer Name':'x','Stock':1}"),
                arguments("Sales, March\na,b\nx,y", "--header-line 2", "{'a':'x','b':'y'}"));
    }

    @ParameterizedTest
    @MethodSource("readable")
    void eachColumnGetsOneType(String file, String options, String events) {
        assertThat(String.join("", publish(file.getBytes(UTF_8), options).lines()))
                .isEqualTo(events.replace('\'', '"'));
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                arguments(
                        "a;b\nx;1\ny;1,234",
                        "",
                        "line 3: '1,234' in the column b could have a decimal mark or a thousands mark"),
                arguments("a;b\nx;1,5\ny;2.5", "", "line 3: '2.5' in the column b is not written with a decimal comma"),
                arguments("a,b\nx,1.5\ny,2.5\nz,#DIV/0!", "", "line 4: '#DIV/0!' in the column b is not a number"),
                arguments(
                        "a,b\nx,01/02/2026",
                        "",
                        "line 2: '01/02/2026' in the column b could have the day or the month first"),
                arguments(
                        "a,b\nx,13/02/2026\ny,02/13/2026",
                        "",
                        "line 3: '02/13/2026' in the column b is not in the order dmy"),
                arguments(
                        "a,b\nx,13/02/26",
                        "",
                        "line 2: '13/02/26' in the column b does not show which number is the year"),
                arguments(
                        "a,b,c\nx,1,2\ny,1,2\nz,1", "", "line 4: The row has 2 fields, and the header on line 1 has 3"),
                arguments("a,b\nx,1\ny,2\nz,1,5", "", "line 4: Field 3, '5', has no name"),
                arguments("Title\n\na,b\n\"x\ny\",1\n\"z,2\nw,3", "", "line 6: A quoted value does not end"),
                arguments("a,b\nx,1\n\"y\"z,2", "", "line 3: A quoted value does not end"),
                arguments("a,b\nx,1\ny,2\nTotal,3", "", "line 4: The last row seems to hold totals"),
                arguments("x,1\ny,2", "", "line 1: '1' is no column name"),
                arguments(
                        "Stock Code,stockCode\nx,y",
                        "",
                        "line 1: The columns 'Stock Code' and 'stockCode' have the same name"),
                arguments("a,b\nx,1", "--key c", "line 1: No column is named 'c'; the columns are a, b"),
                arguments("a,b\nx,1\n ,2", "--key a", "line 3: The key 'a' is empty"),
                arguments("a,b\n" + "é".repeat(600) + ",1", "--key a", "line 2: The key 'a' is longer than 1024 bytes"),
                arguments("a,b\nx,y\nx," + "é".repeat(500_000), "", "line 3: The event is larger than 1,000,000 bytes"),
                arguments("a,b\n", "", "holds no events"),
                arguments("", "", "holds no events"));
    }

    @ParameterizedTest(name = "{2}")
    @MethodSource("refused")
    void aFaultIsNamedWithItsLineAndNothingIsSent(String file, String options, String message) {
        assertThat(publish(file.getBytes(UTF_8), options).failure()).contains(message);
    }

    @Test
    void anotherEncodingIsRefusedAtItsLineUntilItIsNamed() {
        byte[] file = ("a,b\n" + "x,1\n".repeat(5000) + "Köln,2\n").getBytes(Charset.forName("windows-1252"));
        assertThat(publish(file, "").failure()).contains("line 5002: The text is not UTF-8");
        assertThat(publish(file, "--encoding windows-1252").lines())
                .hasSize(5001)
                .endsWith("{\"a\":\"Köln\",\"b\":2}");
    }

    @Test
    void aFileLargerThanABatchKeepsEveryRowInOrder() {
        List<String> numbers =
                IntStream.range(0, 50_000).mapToObj(String::valueOf).toList();
        String text = "x".repeat(100);
        String file = numbers.stream().map(n -> n + "," + text).collect(Collectors.joining("\n", "n,text\n", ""));
        assertThat(publish(file.getBytes(UTF_8), "").lines())
                .isEqualTo(numbers.stream()
                        .map(n -> "{\"n\":" + n + ",\"text\":\"" + text + "\"}")
                        .toList());
    }

    @Test
    void anyWayOfSavingATableGivesTheSameEvents() {
        var random = new Random(7);
        List<String> words = List.of("plain", "a,b", "a;b", "say \"hi\"", "two\nlines", "Zürich", "東京", "5\" pipe");
        for (int round = 0; round < 300; round++) {
            var spreadsheet = new Spreadsheet(random);
            var expected = new ArrayList<String>();
            for (int row = 0, rows = 1 + random.nextInt(12); row < rows; row++) {
                String code = "0" + random.nextInt(1000);
                String word = words.get(random.nextInt(words.size()));
                var price = BigDecimal.valueOf(random.nextInt(2_000_000) - 1_000_000, 2);
                LocalDate day = LocalDate.of(2026, 1 + random.nextInt(12), row == 0 ? 25 : 1 + random.nextInt(28));
                spreadsheet.add(code, word, price, day);
                expected.add("{\"code\":\"%s\",\"name\":%s,\"price\":%s,\"day\":\"%s\"}"
                        .formatted(code, JsonMapper.shared().writeValueAsString(word), price, day));
            }
            Run run = publish(spreadsheet.bytes(), random.nextBoolean() ? "" : "--key CODE");
            assertThat(run.out().lines())
                    .as("%s%s", spreadsheet.text, run.err())
                    .isEqualTo(expected);
        }
    }

    /** Saves rows with habits chosen at random. */
    private static final class Spreadsheet {
        private final Random random;
        private final StringBuilder text = new StringBuilder();
        private final String delimiter;
        private final String lineEnd;
        private final String margin;
        private final Locale locale;
        private final String numbers;
        private final DateTimeFormatter dates;

        Spreadsheet(Random random) {
            this.random = random;
            delimiter = any(",", ";", "\t");
            lineEnd = any("\n", "\r\n");
            margin = any("", delimiter);
            locale = Locale.forLanguageTag(any("en-US", "de-DE", "fr-FR"));
            numbers = any("%.2f", "%,.2f");
            dates = DateTimeFormatter.ofPattern(
                    any("uuuu-MM-dd", "dd/MM/uuuu", "M/d/uuuu", "dd.MM.uuuu", "d MMM uuuu", "uuuu/MM/dd"), Locale.US);
            text.append(any("", "Sales report" + lineEnd + lineEnd, "Sales" + delimiter.repeat(3) + lineEnd));
            line("code", "name", "price", "day");
        }

        void add(String code, String name, BigDecimal price, LocalDate day) {
            line(code, name, String.format(locale, numbers, price), dates.format(day));
            text.append(any("", "", "", lineEnd, delimiter.repeat(3) + lineEnd));
        }

        private void line(String... cells) {
            text.append(Stream.of(cells).map(this::cell).collect(Collectors.joining(delimiter)))
                    .append(margin)
                    .append(lineEnd);
        }

        private String cell(String value) {
            boolean quoted =
                    value.contains(delimiter) || value.contains("\"") || value.contains("\n") || random.nextInt(4) == 0;
            return any("", " ") + (quoted ? '"' + value.replace("\"", "\"\"") + '"' : value);
        }

        byte[] bytes() {
            String marked = (char) 0xFEFF + text.toString();
            return switch (random.nextInt(3)) {
                case 0 -> text.toString().getBytes(UTF_8);
                case 1 -> marked.getBytes(UTF_8);
                default -> marked.getBytes(StandardCharsets.UTF_16LE);
            };
        }

        private String any(String... choices) {
            return choices[random.nextInt(choices.length)];
        }
    }
}
