package dev.jetlane.routing.rollout;

import dev.jetlane.routing.rollout.Difference.Kind;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.IntNode;

/** One place where two answers disagree. */
record Mismatch(String field, Kind kind, JsonNode stable, JsonNode candidate) {
    private static final String STATUS = "(status)";
    private static final String BODY = "(body)";

    /** Every disagreement, by its exact place: array positions count in the place but not in the field's name. */
    static Map<JsonPointer, Mismatch> between(VersionAnswer stable, VersionAnswer candidate) {
        Map<JsonPointer, Mismatch> found = new LinkedHashMap<>();
        if (stable.status() == candidate.status()) {
            walk(JsonPointer.empty(), "", stable.body(), candidate.body(), found);
        } else {
            Kind kind = candidate.isError() ? Kind.THROWS : Kind.CHANGED;
            found.put(
                    JsonPointer.empty(),
                    new Mismatch(STATUS, kind, IntNode.valueOf(stable.status()), IntNode.valueOf(candidate.status())));
        }
        return found;
    }

    /** A name covers that field at any depth, and everything inside it. */
    boolean isCoveredBy(List<String> names) {
        return kind != Kind.THROWS
                && names.stream().anyMatch(name -> dotted(field).contains(dotted(name)));
    }

    /** Whether two answers of the stable version held the candidate to the same thing here. */
    boolean expectsSameAs(Mismatch other) {
        boolean ofShape = stable.getNodeType() != candidate.getNodeType();
        return field.equals(other.field)
                && (ofShape ? stable.getNodeType() == other.stable.getNodeType() : stable.equals(other.stable));
    }

    Difference report(String request, Kind as) {
        return new Difference(
                field, as, 1, List.of(new Difference.Example(request, stable.toString(), candidate.toString())));
    }

    private static void walk(
            JsonPointer place, String field, JsonNode stable, JsonNode candidate, Map<JsonPointer, Mismatch> found) {
        if (stable.equals(candidate)) {
            return;
        }
        if (stable.isObject() && candidate.isObject()) {
            Set<String> names = new LinkedHashSet<>(stable.propertyNames());
            names.addAll(candidate.propertyNames());
            for (String name : names) {
                walk(
                        place.appendProperty(name),
                        field.isEmpty() ? name : field + "." + name,
                        stable.path(name),
                        candidate.path(name),
                        found);
            }
        } else if (stable.isArray() && candidate.isArray()) {
            if (stable.size() != candidate.size()) {
                found.put(
                        place,
                        new Mismatch(
                                field + "[].length",
                                Kind.CHANGED,
                                IntNode.valueOf(stable.size()),
                                IntNode.valueOf(candidate.size())));
                return;
            }
            for (int i = 0; i < stable.size(); i++) {
                walk(place.appendIndex(i), field + "[]", stable.get(i), candidate.get(i), found);
            }
        } else if (!isSameNumber(stable, candidate)) {
            Kind kind = candidate.isMissingNode() ? Kind.MISSING : stable.isMissingNode() ? Kind.ADDED : Kind.CHANGED;
            found.put(place, new Mismatch(field.isEmpty() ? BODY : field, kind, stable, candidate));
        }
    }

    private static boolean isSameNumber(JsonNode a, JsonNode b) {
        return a.isNumber() && b.isNumber() && a.decimalValue().compareTo(b.decimalValue()) == 0;
    }

    private static String dotted(String field) {
        return "." + field.replace("[]", "") + ".";
    }
}
