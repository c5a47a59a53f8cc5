package dev.jetlane.routing;

import dev.jetlane.refusal.Refused;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads and writes {@code routes.json}: {@code {"machinestatus": {"v1": 9, "v2": 1}}}. People edit it by hand, so
 * comments, trailing commas and numbers in quotes are accepted; anything ambiguous is {@link Refused}.
 */
public final class RoutesFile {
    public static final int MAX_BYTES = 1 << 20;

    private static final String EXAMPLE = "{\"machinestatus\": {\"v1\": 9, \"v2\": 1}}";
    private static final Pattern NUMBER = Pattern.compile("[-+]?(\\d{1,30}(\\.\\d{0,30})?|\\.\\d{1,30})");
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(
                    JsonReadFeature.ALLOW_JAVA_COMMENTS,
                    JsonReadFeature.ALLOW_YAML_COMMENTS,
                    JsonReadFeature.ALLOW_TRAILING_COMMA,
                    JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS, // So that the refusal of NaN names its version.
                    JsonReadFeature.ALLOW_LEADING_DECIMAL_POINT_FOR_NUMBERS)
            .build();

    private RoutesFile() {}

    /** Reads a file's bytes, in any Unicode encoding and with or without a byte-order mark. */
    public static RouteTable parse(byte[] file) {
        if (file.length > MAX_BYTES) {
            throw Refused.invalid("The routes are %,d bytes long; the limit is %,d", file.length, MAX_BYTES);
        }
        return read(() -> JSON.createParser(file), RoutesFile::table);
    }

    /** Reads words such as {@code v1=9} and {@code v2=1} as the route of one service. */
    public static RouteTable parseAssignments(String service, List<String> words) {
        var shares = new TreeMap<String, Double>();
        for (String word : words) {
            String[] sides = word.split("=", 2);
            if (sides.length < 2) {
                throw Refused.invalid("'%s' is not VERSION=WEIGHT, such as v1=9", word);
            }
            String version = sides[0].strip();
            add(shares, service, version, number(service, version, sides[1]));
        }
        return RouteTable.EMPTY.with(service, weights(service, shares));
    }

    /** One service to a line, ending in a newline. */
    public static String format(RouteTable routes) {
        var text = new StringJoiner(",\n", "{\n", "\n}\n").setEmptyValue("{}\n");
        routes.services().forEach((service, weights) -> text.add("  \"%s\": %s".formatted(service, weights.toJson())));
        return text.toString();
    }

    static Weights parseWeights(String service, String json) {
        return read(() -> JSON.createParser(json), parser -> weights(service, parser));
    }

    private static <T> T read(Supplier<JsonParser> source, Function<JsonParser, T> reader) {
        try (JsonParser parser = source.get()) {
            if (parser.nextToken() == null) {
                throw Refused.invalid("%s", "The routes are empty; write them like " + EXAMPLE);
            }
            T value = reader.apply(parser);
            if (parser.nextToken() != null) {
                throw Refused.invalid(
                        "Line %d: there is more after the closing brace; put all services in one object",
                        parser.currentTokenLocation().getLineNr());
            }
            return value;
        } catch (JacksonException e) {
            TokenStreamLocation at = e.getLocation();
            String where = at == null ? "" : " at line %d, column %d".formatted(at.getLineNr(), at.getColumnNr());
            throw Refused.invalid("The routes are not valid JSON%s: %s", where, e.getOriginalMessage());
        }
    }

    private static RouteTable table(JsonParser parser) {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw Refused.invalid("%s", "The routes must be a JSON object like " + EXAMPLE);
        }
        var services = new TreeMap<String, Weights>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            String service = name.strip();
            parser.nextToken();
            if (services.put(service, weights(service, parser)) != null) {
                throw Refused.invalid("Service '%s' is repeated; list it once", service);
            }
        }
        return new RouteTable(services);
    }

    private static Weights weights(String service, JsonParser parser) {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw Refused.invalid("Service '%s' needs an object of weights, as in %s", service, EXAMPLE);
        }
        var shares = new TreeMap<String, Double>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            String version = name.strip();
            double weight = parser.nextToken().isNumeric()
                    ? parser.getDoubleValue()
                    : number(service, version, parser.getString());
            add(shares, service, version, weight);
        }
        return weights(service, shares);
    }

    private static Weights weights(String service, SortedMap<String, Double> shares) {
        try {
            return new Weights(shares);
        } catch (Refused e) {
            throw Refused.invalid("Service '%s': %s", service, e.getMessage());
        }
    }

    private static void add(Map<String, Double> shares, String service, String version, double weight) {
        if (shares.put(version, weight) != null) {
            throw Refused.invalid("Service '%s': version '%s' is repeated; list it once", service, version);
        }
    }

    private static double number(String service, String version, String text) {
        if (!NUMBER.matcher(text.strip()).matches()) {
            throw Refused.invalid(
                    "Service '%s': version '%s' has weight '%.40s'; use a number such as 9 or 0.5",
                    service, version, text);
        }
        return Double.parseDouble(text.strip());
    }
}
