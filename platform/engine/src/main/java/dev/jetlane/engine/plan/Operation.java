package dev.jetlane.engine.plan;

import dev.jetlane.engine.event.Activity;
import dev.jetlane.engine.operator.Folder;
import dev.jetlane.engine.operator.Operator;
import dev.jetlane.engine.operator.Slicing;
import dev.jetlane.engine.operator.ViewOperator;
import dev.jetlane.engine.operator.WindowOperator;
import dev.jetlane.engine.stored.ShardCheckpoint;
import dev.jetlane.engine.stored.ShardProgress;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A plan's keyed operator, of which each shard gets its own. */
public sealed interface Operation<E> {
    Folder<E, ?> folder();

    /**
     * An operator with no entries yet.
     *
     * @param published how far an earlier deployment had come, whose results are not published again
     */
    Operator<E> operator(ShardCheckpoint from, @Nullable ShardProgress published, int shards, Activity activity);

    /** One row for each key. */
    record Rows<E>(Folder<E, ?> folder, @Nullable Duration expiry) implements Operation<E> {
        @Override
        public Operator<E> operator(
                ShardCheckpoint from, @Nullable ShardProgress published, int shards, Activity activity) {
            return new ViewOperator<>(folder, expiry, activity);
        }
    }

    /** One result for each key and slice of time. */
    record Slices<E>(WindowOperator.Rules<E, ?> rules) implements Operation<E> {
        @Override
        public Folder<E, ?> folder() {
            return rules.folder();
        }

        public Slicing slicing() {
            return rules.results().slicing();
        }

        @Override
        public Operator<E> operator(
                ShardCheckpoint from, @Nullable ShardProgress published, int shards, Activity activity) {
            return new WindowOperator<>(rules, from, published, WindowOperator.MAX_CLOSED_BYTES / shards, activity);
        }
    }
}
