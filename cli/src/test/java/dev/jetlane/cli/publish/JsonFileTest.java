package dev.jetlane.cli.publish;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.jetlane.cli.Run;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class JsonFileTest {
    private static Run publish(String file) {
        return Run.withInput(file.replace('\'', '"').getBytes(UTF_8), "publish", "t", "-", "--dry-run", "--key", "ID");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'id':'007','n':1.10}\n{'id':2,'list':[{'id':null}],'n':12345678901234567890.123456789}",
                "\ufeff{'id':'007','n':1.10}\r\n\r\n{'id':2,'list':[{'id':null}],'n':12345678901234567890.123456789}\r\n",
                " [\n {'id': '007',\n 'n': 1.10,}, // first\n {'id': 2, 'list': [{'id': null}], 'n': 12345678901234567890.123456789},\n]"
            })
    void linesAndArraysGiveTheSameEventsDigitForDigit(String file) {
        assertThat(publish(file).lines())
                .containsExactly(
                        "{\"id\":\"007\",\"n\":1.10}",
                        "{\"id\":2,\"list\":[{\"id\":null}],\"n\":12345678901234567890.123456789}");
    }

    static Stream<Arguments> refused() {
        return Stream.of(
                arguments("{'id':2,'a':\n{'id':3}\n{'id':4}", "Not valid JSON, as line 4 shows"),
                arguments("{'id':2", "Not valid JSON: Unexpected end-of-input"),
                arguments("{'id':2,'n':NaN}", "Not valid JSON: Non-standard token 'NaN'. Nothing"),
                arguments("{'id':2,'id':3}", "Not valid JSON: Duplicate"),
                arguments("42", "An event must be a JSON object"),
                arguments("{'a':{'id':2}}", "The event has no field 'ID'"),
                arguments("{'id':2,'Id':3}", "Several fields are named like 'ID'"),
                arguments("{'id':[2]}", "The key 'ID' must be text or a number"),
                arguments("{'id':''}", "The key 'ID' is empty"),
                arguments("{'id':2,'a':" + "[".repeat(100_000), "Not valid JSON: Document nesting depth"),
                arguments("{'id':2,'a':[" + "1,".repeat(600_000) + "1]}", "The event is larger than 1,000,000 bytes"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("refused")
    void aBadEventIsNamedByItsLineAndNothingIsSent(String second, String message) {
        assertThat(publish("{'id':1}\n" + second).failure()).contains("line 2: " + message);
    }
}
