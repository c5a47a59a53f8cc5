package dev.jetlane.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.jetlane.api.spec.WindowShape;
import dev.jetlane.binding.debezium.TableChange;
import dev.jetlane.engine.event.Keys;
import dev.jetlane.engine.operator.DerivedOperator;
import dev.jetlane.engine.operator.DerivedRules;
import dev.jetlane.engine.operator.Folder;
import dev.jetlane.engine.operator.HandlerOperator;
import dev.jetlane.engine.operator.HandlerRules;
import dev.jetlane.engine.operator.Operator;
import dev.jetlane.engine.operator.Publishing;
import dev.jetlane.engine.operator.SessionOperator;
import dev.jetlane.engine.operator.ShardSetting;
import dev.jetlane.engine.operator.SliceKeys;
import dev.jetlane.engine.operator.Slicing;
import dev.jetlane.engine.operator.TableFolder;
import dev.jetlane.engine.operator.TableOperator;
import dev.jetlane.engine.operator.ViewOperator;
import dev.jetlane.engine.operator.WindowOperator;
import dev.jetlane.engine.operator.WindowRowsOperator;
import dev.jetlane.engine.operator.WindowRules;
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

    /** One row for each of a database table's. */
    record Mirror(TableFolder folder) implements Operation<TableChange> {
        @Override
        public Operator<TableChange> operator(ShardSetting setting) {
            return new TableOperator(folder, setting.activity());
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
    record Slices<E>(WindowRules<E, ?> rules, WindowShape shape, long lateness) implements Operation<E> {
        @Override
        public Folder<E, ?> folder() {
            return rules.folder();
        }

        @Override
        public boolean keepsRows() {
            return false;
        }

        /** Not for sessions, whose slices differ by key. */
        public Slicing slicing() {
            return shape instanceof WindowShape.Sliding sliding
                    ? new Slicing.Steps(
                            sliding.size().toMillis(), sliding.step().toMillis(), lateness)
                    : new Slicing.Days(((WindowShape.Daily) shape).zone(), lateness);
        }

        @Override
        public Operator<E> operator(ShardSetting setting) {
            return shape instanceof WindowShape.Gapped gapped
                    ? new SessionOperator<>(rules, gapped.gap().toMillis(), lateness, setting)
                    : new WindowOperator<>(rules, slicing(), setting);
        }
    }

    /** One row for each of a window's results, in the shard of its events' key. */
    record SliceRows<E>(Slices<E> window) implements Operation<E> {
        @Override
        public @Nullable Folder<?, ?> folder() {
            return null;
        }

        @Override
        public void check() {
            window.check();
        }

        @Override
        public int shardOfRow(String key, int shards) {
            return Keys.shardOf(SliceKeys.keyIn(key), shards);
        }

        /** Every version makes all of its rows, whatever an earlier one has published. */
        @Override
        public Operator<E> operator(ShardSetting setting) {
            var afresh = new Publishing(setting.publishing().author(), false, null);
            return new WindowRowsOperator<>(
                    window.operator(new ShardSetting(setting.from(), setting.shards(), afresh, setting.activity())));
        }
    }
}
