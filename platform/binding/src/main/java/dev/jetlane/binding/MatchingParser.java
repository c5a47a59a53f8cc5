package dev.jetlane.binding;

import dev.jetlane.binding.FieldTable.Closeness;
import dev.jetlane.binding.FieldTable.Match;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;

/** Gives an object's fields the names that Jackson knows them by. Strictly, it refuses what would be a guess. */
final class MatchingParser extends ObjectParser {
    /** The closest field so far for one property, and another that is just as close. */
    private record Filler(
            String field, Closeness closeness, @Nullable String rival) {}

    private final FieldTable table;
    private final boolean strict;
    private final @Nullable Filler[] fillers;
    private boolean matched;
    private @Nullable String firstUnknown;

    /** @param matched whether the object is known to be of the type even if none of its fields match */
    MatchingParser(JsonParser parser, FieldTable table, boolean strict, boolean matched) {
        super(parser);
        this.table = table;
        this.strict = strict;
        this.matched = matched;
        this.fillers = new Filler[table.names.size()];
    }

    @Override
    @Nullable
    String field(String sent) {
        Match match = table.find(sent);
        if (match.index() < 0) {
            firstUnknown = firstUnknown == null ? sent : firstUnknown;
            return sent;
        }
        matched = true;
        String name = table.names.get(match.index());
        if (strict && match.rival() != null) {
            throw new Unreadable("The field '%s' could be '%s' or '%s'; give the exact name"
                    .formatted(Unreadable.shown(sent), name, match.rival()));
        }
        Filler earlier = fillers[match.index()];
        if (earlier == null || match.closeness().compareTo(earlier.closeness()) > 0) {
            fillers[match.index()] = new Filler(sent, match.closeness(), null);
            return name;
        }
        if (match.closeness() == earlier.closeness()) {
            fillers[match.index()] = new Filler(earlier.field(), earlier.closeness(), sent);
        }
        return null;
    }

    @Override
    void end() {
        if (!strict) {
            return;
        }
        if (!matched && firstUnknown != null) {
            throw new Unreadable("No field matches: the object has '%s', where %s"
                    .formatted(
                            Unreadable.shown(firstUnknown),
                            table.names.isEmpty()
                                    ? "its class has no field that is public or has a getter, a setter or @JsonProperty"
                                    : "one of these is expected: " + String.join(", ", table.names)));
        }
        for (int i = 0; i < fillers.length; i++) {
            Filler filler = fillers[i];
            if (filler != null && filler.rival() != null) {
                throw filler.rival().equals(filler.field())
                        ? Unreadable.repeated(filler.field())
                        : new Unreadable("The fields '%s' and '%s' both match '%s'; send only one"
                                .formatted(
                                        Unreadable.shown(filler.field()),
                                        Unreadable.shown(filler.rival()),
                                        table.names.get(i)));
            }
        }
    }
}
