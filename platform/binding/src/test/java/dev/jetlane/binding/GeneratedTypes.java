package dev.jetlane.binding;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.tools.ToolProvider;

/** Writes and compiles random records and classes over the JDK's common types and Jackson's annotations. */
final class GeneratedTypes {
    /** A type, an annotation that suits it, and an expression that makes a value of it from a Random {@code r}. */
    private record Kind(String type, String annotation, String value) {}

    private static final String INSTANT = "Instant.ofEpochSecond(r.nextLong(4_000_000_000L), r.nextInt(1_000_000_000))";
    private static final String ZONED =
            INSTANT + ".atZone(ZoneId.of(pick(r, \"Europe/Paris\", \"UTC\", \"Z\", \"-03:30\")))";
    private static final List<Kind> PRIMITIVES = kinds("""
            int     | | r.nextInt(3) == 0 ? 0 : r.nextInt()
            long    | @JsonFormat(shape = JsonFormat.Shape.STRING) | r.nextLong()
            short   | | (short) r.nextInt()
            byte    | | (byte) r.nextInt()
            char    | | pick(r, 'a', ' ', '7', 'é')
            boolean | | r.nextBoolean()
            double  | | pick(r, -0.0, r.nextDouble(), r.nextGaussian() * 1e300, Double.MIN_VALUE)
            float   | | r.nextFloat() * r.nextInt()
            """);
    private static final List<Kind> OBJECTS =
            kinds("""
            String         | | pick(r, "", " 7 ", "naïve \\"x\\"\\n", "null", "\\uD83D\\uDE00")
            Long           | | r.nextLong()
            Boolean        | | r.nextBoolean()
            BigDecimal     | | new BigDecimal(new BigInteger(120, r), r.nextInt(40))
            BigInteger     | | new BigInteger(120, r).negate()
            UUID           | | new UUID(r.nextLong(), r.nextLong())
            Instant        | | INSTANT
            Instant        | @JsonFormat(shape = JsonFormat.Shape.NUMBER) | INSTANT
            Instant        | @JsonFormat(shape = JsonFormat.Shape.NUMBER_INT) | Instant.ofEpochMilli(r.nextInt(99999))
            ZonedDateTime  | | ZONED
            OffsetDateTime | | ZONED.toOffsetDateTime()
            LocalDateTime  | | ZONED.toLocalDateTime()
            LocalDate      | | ZONED.toLocalDate()
            LocalDate      | @JsonFormat(pattern = "dd.MM.yyyy") | ZONED.toLocalDate()
            LocalTime      | | ZONED.toLocalTime()
            YearMonth      | | YearMonth.from(ZONED)
            Duration       | | Duration.ofNanos(r.nextLong())
            Period         | | Period.of(r.nextInt(9), -14, 40)
            Date           | | new Date(r.nextLong(4_000_000_000_000L))
            DayOfWeek      | | pick(r, DayOfWeek.values())
            Level          | | pick(r, Level.values())
            Level          | @JsonFormat(shape = JsonFormat.Shape.NUMBER) | pick(r, Level.values())
            Coded          | | pick(r, Coded.values())
            Sku            | | new Sku("s" + r.nextInt())
            Payment        | | r.nextBoolean() ? new Card("c", r.nextInt()) : new Cash()
            double[]       | | new double[] {r.nextDouble(), -0.0}
            byte[]         | | new byte[] {(byte) r.nextInt()}
            """.replace("INSTANT", INSTANT).replace("ZONED", ZONED));
    private static final String PRELUDE = """
            import com.fasterxml.jackson.annotation.*;
            import java.math.*;
            import java.time.*;
            import java.util.*;
            import java.util.function.*;
            public class Generated implements Supplier<List<Function<Random, Object>>> {
                enum Level { LOW, @JsonProperty("hi") HIGH }
                enum Coded { A, B; @JsonValue int code() { return 10 - ordinal(); } }
                record Sku(@JsonValue String text) { @JsonCreator(mode = JsonCreator.Mode.DELEGATING) Sku {} }
                @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type") sealed interface Payment {}
                record Card(String id, int cents) implements Payment {}
                record Cash() implements Payment {}
                @SafeVarargs static <T> T pick(Random r, T... all) { return all[r.nextInt(all.length)]; }
            """;

    private final Random random;
    private final List<Kind> made = new ArrayList<>();
    private final StringBuilder source = new StringBuilder(PRELUDE);

    private GeneratedTypes(Random random) {
        this.random = random;
    }

    /** One maker of values for each new type. */
    @SuppressWarnings("unchecked") // As the source declares it.
    static List<Function<Random, Object>> compile(int count, Random random, Path folder)
            throws IOException, ReflectiveOperationException {
        var types = new GeneratedTypes(random);
        var makers = new StringJoiner(", ", "public List<Function<Random, Object>> get() { return List.of(", "); } }");
        for (int i = 0; i < count; i++) {
            types.declare("T" + i);
            makers.add("Generated::makeT" + i);
        }
        Path file = Files.writeString(folder.resolve("Generated.java"), types.source + makers.toString());
        int status = ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-encoding", "UTF-8", "-proc:none", file.toString());
        if (status != 0) {
            throw new IllegalStateException("The generated source does not compile");
        }
        var loader = new URLClassLoader(new URL[] {folder.toUri().toURL()}, GeneratedTypes.class.getClassLoader());
        return ((Supplier<List<Function<Random, Object>>>)
                        loader.loadClass("Generated").getConstructor().newInstance())
                .get();
    }

    private static List<Kind> kinds(String table) {
        return table.lines()
                .map(line -> line.split("\\|"))
                .map(cells -> new Kind(cells[0].strip(), cells[1].strip(), "(" + cells[2].strip() + ")"))
                .toList();
    }

    private void declare(String name) {
        int style = random.nextInt(4);
        var parameters = new StringJoiner(", ");
        var values = new StringJoiner(", ");
        var body = new StringBuilder();
        var assignments = new StringBuilder();
        var defaults = new StringBuilder();
        for (int i = random.nextInt(5); i >= 0; i--) {
            Kind kind = field();
            String field = any(List.of("stockCode", "x", "URL", "isOpen", "unit_price")) + i;
            String annotations = kind.annotation + " "
                    + any(List.of("", "", "@JsonProperty(\"f-" + i + "\")", "@JsonAlias(\"old" + i + "\")"));
            String value = kind.value;
            if (random.nextInt(15) == 0 && i > 0) {
                annotations = "@JsonIgnore";
                kind = new Kind("int", "", "0");
                value = "0";
            }
            values.add(value);
            parameters.add((style < 2 ? annotations : "") + " " + kind.type + " " + field);
            assignments.append("this.%1$s = %1$s;".formatted(field));
            String zero = kind.type.equals("boolean")
                    ? "false"
                    : PRIMITIVES.contains(kind) || value.equals("0") ? "0" : "null";
            defaults.append("this.%s = %s;".formatted(field, zero));
            body.append(
                    style == 2
                            ? "%s public %s %s;".formatted(annotations, kind.type, field)
                            : "%s %s private final %s %s;"
                                    .formatted(
                                            annotations,
                                            annotations.matches(".*@Json(Property|Ignore).*") ? "" : "@JsonProperty",
                                            kind.type,
                                            field));
        }
        source.append(any(List.of(
                "",
                "",
                "@JsonIgnoreProperties(ignoreUnknown = true)",
                "@JsonInclude(JsonInclude.Include.NON_NULL)",
                "@JsonPropertyOrder(alphabetic = true)")));
        source.append(
                style < 2
                        ? " record %s(%s) {}%n".formatted(name, parameters)
                        : " static class %1$s { %2$s %1$s() { %5$s } %1$s(%3$s) { %4$s } }%n"
                                .formatted(name, body, parameters, assignments, defaults));
        source.append("static %1$s make%1$s(Random r) { return new %1$s(%2$s); }%n".formatted(name, values));
        made.add(new Kind(name, "", "make" + name + "(r)"));
    }

    private Kind field() {
        int choice = random.nextInt(10);
        if (choice < 3) {
            return any(PRIMITIVES);
        }
        Kind kind = choice == 3 && !made.isEmpty() ? any(made) : any(OBJECTS);
        if (!kind.annotation.isEmpty() || random.nextBoolean()) {
            return new Kind(kind.type, kind.annotation, "(r.nextInt(5) == 0 ? null : %s)".formatted(kind.value));
        }
        Kind holder = any(kinds("""
                List<%s>            | | List.<%1$s>of(%2$s, %2$s)
                Set<%s>             | | Set.<%1$s>of(%2$s)
                Optional<%s>        | | r.nextBoolean() ? Optional.<%1$s>empty() : Optional.<%1$s>of(%2$s)
                Map<String, %s>     | | Map.<String, %1$s>of("a b", %2$s, "A_B", %2$s)
                Map<LocalDate, %s>  | | Map.<LocalDate, %1$s>of(LocalDate.ofEpochDay(r.nextInt(9999)), %2$s)
                """));
        return new Kind(holder.type.formatted(kind.type), "", holder.value.formatted(kind.type, kind.value));
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
