package dev.jetlane.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.jetlane.engine.event.Keys;
import dev.jetlane.engine.operator.DerivedOperator;
import dev.jetlane.engine.operator.DerivedRules;
import dev.jetlane.engine.operator.Folder;
import dev.jetlane.engine.operator.HandlerOperator;
import dev.jetlane.engine.operator.HandlerRules;
import dev.jetlane.engine.operator.Operator;
import dev.jetlane.engine.operator.ShardSetting;
import dev.jetlane.engine.operator.Slicing;
import dev.jetlane.engine.operator.ViewOperator;
import dev.jetlane.engine.operator.WindowOperator;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A plan's keyed operator, of which each shard gets its own. */
public sealed interface Operation<E> {
    /** An operator with no entries yet. */
    Operator<E> operator(ShardSetting setting);

    /** What keeps its states, where these can be carried over to another version. */
    @Nullable
    Folder<?, ?> folder();

    default boolean keepsRows() {
        return true;
    }

    /** The shard that writes a row. */
    default int shardOfRow(String key, int shards) {
        return Keys.shardOf(key, shards);
    }

    /** See {@link Folder#check}. */
    default void check() {
        requireNonNull(folder()).check();
    }

    /** One row for each key, folded from one topic. */
    record Rows<E>(Folder<E, ?> folder, @Nullable Duration expiry) implements Operation<E> {
        @Override
        public Operator<E> operator(ShardSetting setting) {
            return new ViewOperator<>(folder, expiry, setting.activity());
        }
    }

    /** One row for each key, from a state that handlers, timers and commands change. */
    record Handlers(HandlerRules<?> rules) implements Operation<Object> {
        @Override
        public Folder<?, ?> folder() {
            return rules.folder();
        }

        @Override
        public Operator<Object> operator(ShardSetting setting) {
            return new HandlerOperator<>(rules, setting);
        }
    }

    /** Rows that follow those of other views. */
    record Derivation(DerivedRules rules) implements Operation<byte[]> {
        @Override
        public @Nullable Folder<?, ?> folder() {
            return null;
        }

        @Override
        public void check() {
            rules.check();
        }

        @Override
        public Operator<byte[]> operator(ShardSetting setting) {
            return new DerivedOperator(rules, setting.activity());
        }
    }

    /** One result for each key and slice of time. */
    record Slices<E>(WindowOperator.Rules<E, ?> rules) implements Operation<E> {
        @Override
        public Folder<E, ?> folder() {
            return rules.folder();
        }

        @Override
        public boolean keepsRows() {
            return false;
        }

        public Slicing slicing() {
            return rules.results().slicing();
        }

        @Override
        public Operator<E> operator(ShardSetting setting) {
            return new WindowOperator<>(rules, setting);
        }
    }
}
