package dev.jetlane.cluster.control;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.jetlane.refusal.Refused;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * One record of the control log.
 *
 * @param id tells a writer whether the record that made a revision was its own
 * @param changes by section and then by name; a JSON null removes the name
 */
record ControlEntry(int format, long revision, UUID id, Instant time, Map<String, Map<String, JsonNode>> changes) {
    static final int FORMAT = 1;

    /** Its changes are made to an empty state, so nothing before it is needed. */
    static final int WHOLE_STATE = 2;

    static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .changeDefaultPropertyInclusion(inclusion -> inclusion.withValueInclusion(JsonInclude.Include.NON_NULL))
            .build();

    static ControlEntry parse(byte[] json) {
        JsonNode tree = JSON.readTree(json);
        int format = tree.path("format").asInt();
        if (format != FORMAT && format != WHOLE_STATE) {
            throw Refused.conflict(
                    "The control log has a record of format %d, and this Jetlane reads up to format %d; upgrade it",
                    format, WHOLE_STATE);
        }
        return JSON.treeToValue(tree, ControlEntry.class);
    }

    boolean holdsWholeState() {
        return format == WHOLE_STATE;
    }

    /** A whole state may also follow revisions that were cut before this reader came to them. */
    boolean follows(ControlState state) {
        return holdsWholeState() ? revision > state.revision() : revision == state.revision() + 1;
    }
}
