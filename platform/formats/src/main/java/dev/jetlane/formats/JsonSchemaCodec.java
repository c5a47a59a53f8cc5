package dev.jetlane.formats;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.networknt.schema.InputFormat;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.jetlane.binding.TargetType;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.formats.codec.JsonInput;
import dev.jetlane.formats.codec.SchemaCodec;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.ObjectNode;

/** A JSON Schema. Its records are JSON already, so it only checks those that are written. No reference is ever fetched. */
final class JsonSchemaCodec implements SchemaCodec {
    private static final String BASE = "https://schemas.invalid/";
    private static final Set<String> SCALARS = Set.of("string", "integer", "number", "boolean");

    private final String text;
    private final Map<String, String> references;
    private final JsonNode tree;
    private volatile @Nullable Schema schema;

    JsonSchemaCodec(String text, Map<String, String> references) {
        this.text = text;
        this.references = references;
        this.tree = JsonMapper.shared().readTree(text);
    }

    @Override
    public PayloadReader reader(TargetType target) {
        return (bytes, from) -> Arrays.copyOfRange(bytes, from, bytes.length);
    }

    @Override
    public byte[] write(JsonNode value) {
        JsonNode typed = typed(value, tree);
        schema().validate(typed).stream().findFirst().ifPresent(error -> {
            throw new Unreadable((error.getInstanceLocation() + " " + error.getMessage()).strip());
        });
        return RegisteredSchemas.JSON.json(typed);
    }

    /** A key, or a part of one, is given as text whatever its type. */
    private static JsonNode typed(JsonNode value, JsonNode schema) {
        if (value instanceof ObjectNode object) {
            object.properties()
                    .forEach(field -> field.setValue(
                            typed(field.getValue(), schema.path("properties").path(field.getKey()))));
        }
        return switch (value.isString() ? schema.path("type").stringValue("") : "") {
            case "integer", "number" ->
                RegisteredSchemas.TREES.read(
                        JsonInput.decimal(value).toPlainString().getBytes(UTF_8));
            case "boolean" -> BooleanNode.valueOf(JsonInput.truth(value));
            default -> value;
        };
    }

    /** Made when first needed, so that a schema which the validator does not understand can still be read. */
    private Schema schema() {
        Schema known = schema;
        if (known == null) {
            known = SchemaRegistry.withDefaultDialect(
                            SpecificationVersion.DRAFT_7, registry -> registry.schemas(this::reference))
                    .getSchema(SchemaLocation.of(BASE + "_"), text, InputFormat.JSON);
            schema = known;
        }
        return known;
    }

    private @Nullable String reference(String address) {
        return references.entrySet().stream()
                .filter(named -> address.equals(named.getKey()) || address.endsWith("/" + named.getKey()))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(null);
    }

    @Override
    public List<String> fields() {
        return List.copyOf(tree.path("properties").propertyNames());
    }

    @Override
    public boolean isScalar() {
        return SCALARS.contains(tree.path("type").stringValue(""));
    }
}
