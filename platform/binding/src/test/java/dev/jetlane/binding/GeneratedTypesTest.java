package dev.jetlane.binding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jetlane.api.spec.TimeRules;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GeneratedTypesTest {
    @Test
    void whatIsWrittenReadsBackEqual(@TempDir Path folder) throws Exception {
        var random = new Random(11);
        var binding = new Binding();
        for (Function<Random, Object> maker : GeneratedTypes.compile(150, random, folder)) {
            Class<?> type = maker.apply(random).getClass();
            List<JsonReader<?>> readers = List.of(binding.input(type, TimeRules.UNDECLARED), binding.rows(type));
            StateCodec<Object> codec = binding.state(type, null);
            codec.check();
            for (int run = 0; run < 8; run++) {
                Object value = maker.apply(random);
                byte[] json = binding.json(value);
                String shown = type.getName() + new String(json, UTF_8);
                for (JsonReader<?> reader : readers) {
                    assertThat(reader.read(json))
                            .as(shown)
                            .usingRecursiveComparison()
                            .isEqualTo(value);
                }
                assertThat(codec.read(codec.write(value)))
                        .as(shown)
                        .usingRecursiveComparison()
                        .isEqualTo(value);
            }
        }
    }
}
