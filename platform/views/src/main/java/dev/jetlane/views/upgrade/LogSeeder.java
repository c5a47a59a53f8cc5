package dev.jetlane.views.upgrade;

import static java.util.Objects.requireNonNull;

import dev.jetlane.engine.operator.EntryTally;
import dev.jetlane.engine.operator.Output;
import dev.jetlane.engine.shard.Letter;
import dev.jetlane.engine.stored.Block;
import dev.jetlane.engine.stored.Checkpoint;
import dev.jetlane.engine.stored.Entry;
import dev.jetlane.engine.stored.LetterCursor;
import dev.jetlane.engine.stored.ShardCheckpoint;
import dev.jetlane.engine.stored.ShardProgress;
import dev.jetlane.engine.stored.ShardSummary;
import dev.jetlane.engine.stored.SliceRange;
import dev.jetlane.engine.stored.Timer;
import dev.jetlane.state.Broker;
import dev.jetlane.views.layout.ViewId;
import dev.jetlane.views.letters.LetterTopic;
import dev.jetlane.views.log.ViewLog;
import dev.jetlane.views.log.ViewLogWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Fills a log that has no checkpoint. Nothing counts until the checkpoint is committed, so an attempt may be repeated. */
final class LogSeeder {
    /** Older than every commit. */
    private static final long STAMP = 1;

    private static final int BLOCKS_PER_COMMIT = 64;

    private final ViewLogWriter writer;
    private final LetterTopic letters;
    private final List<String> inputs;

    private final Map<Integer, ShardSummary> summaries = new TreeMap<>();
    private final List<Output> outputs = new ArrayList<>();
    private LetterCursor cursor;
    private long letterCount;

    private LogSeeder(ViewLogWriter writer, LetterTopic letters, List<String> inputs) {
        this.writer = writer;
        this.letters = letters;
        this.inputs = inputs;

        // The letters of an earlier attempt lie before this, and so are not open.
        this.cursor = letters.cursorAtEnd();
    }

    /** Does nothing where the log has a checkpoint already. */
    static void seed(Broker broker, ViewId id, int shards, List<String> inputs, Consumer<LogSeeder> fill) {
        var log = new ViewLog(broker, id);
        if (ViewLog.shardsIn(log.ensure(shards)) != shards) {
            throw new IllegalStateException("Version %s has begun to build already".formatted(id.version()));
        }
        try (ViewLogWriter writer = log.claim(0)) {
            if (log.checkpoint().isEmpty()) {
                log.clearBlocks(shards);
                fill.accept(new LogSeeder(writer, new LetterTopic(broker, id), inputs));
            }
        }
    }

    /** Call it once for each shard. */
    void add(int shard, List<Entry> entries, long events, @Nullable SliceRange forgotten) {
        long nextTimer = entries.stream()
                .flatMap(entry -> entry.notes().timers().stream())
                .mapToLong(Timer::due)
                .min()
                .orElse(Long.MAX_VALUE);
        var tally = new EntryTally();
        entries.forEach(tally::add);
        for (Block block : Block.of(shard, STAMP, entries)) {
            writer.write(block);
            if (block.index() % BLOCKS_PER_COMMIT == BLOCKS_PER_COMMIT - 1) {
                writer.commitSoFar();
            }
        }
        writer.commitSoFar();
        summaries.put(shard, new ShardSummary(shard, STAMP, events, 0, tally.counts(), forgotten, nextTimer, null));
    }

    void add(Letter letter) {
        writer.send(letters.record(letter, inputs));
        if (++letterCount % 10_000 == 0) {
            writer.commitSoFar();
        }
    }

    /** Adds letters that the job is to replay when it starts. They must come before any others. */
    void addForReplay(List<Letter> ordered) {
        if (!ordered.isEmpty()) {
            ordered.forEach(this::add);
            writer.commitSoFar();
            LetterCursor after = letters.cursorAtEnd();
            cursor = new LetterCursor(1, true, after.topicId(), cursor.end(), after.end(), after.last());
        }
    }

    void add(Output output) {
        outputs.add(output);
    }

    /** Commits the log as standing where this checkpoint does. Its summaries and letter cursors are replaced. */
    void finish(Checkpoint at) {
        outputs.forEach(writer::publish);
        List<ShardCheckpoint> shards = at
                .moved(progress -> ShardProgress.START
                        .withInputs(progress.inputs())
                        .withLetters(cursor)
                        .withErased(progress.erased())
                        .withWatermark(progress.watermark()))
                .shards()
                .stream()
                .map(shard -> {
                    ShardSummary added = requireNonNull(summaries.get(shard.shard()));
                    long ownLetters = shard.shard() == 0 ? letterCount : 0;
                    return new ShardCheckpoint(
                            shard.progress(),
                            new ShardSummary(
                                    added.shard(),
                                    added.lastBlock(),
                                    added.events(),
                                    ownLetters,
                                    added.counts(),
                                    added.forgotten(),
                                    added.nextTimer(),
                                    null));
                })
                .toList();
        writer.commit(new Checkpoint(at.stamp(), at.logId(), shards));
    }
}
