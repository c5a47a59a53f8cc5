package dev.jetlane.engine.operator;

import dev.jetlane.engine.stored.Entry;
import java.util.ArrayList;
import java.util.List;

/**
 * What one shard has to make durable.
 *
 * @param failures the entries that have a failure, or had one until now
 * @param abandoned entries that were dropped although their failure stood
 */
public record Changes(List<Entry> entries, List<Output> outputs, List<Entry> failures, List<Entry> abandoned) {
    public Changes() {
        this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }
}
