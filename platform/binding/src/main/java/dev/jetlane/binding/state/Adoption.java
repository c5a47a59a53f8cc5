package dev.jetlane.binding.state;

import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/** The carrying over of one state: the old version's comparators, and what has become of its mutable objects. */
final class Adoption {
    final KnownComparators oldComparators;
    private final IdentityHashMap<Object, Object> results = new IdentityHashMap<>();

    Adoption(KnownComparators oldComparators) {
        this.oldComparators = oldComparators;
    }

    Object remember(Object old, Object result) {
        results.put(old, result);
        return result;
    }

    @Nullable
    Object resultFor(Object old) {
        return results.get(old);
    }
}
