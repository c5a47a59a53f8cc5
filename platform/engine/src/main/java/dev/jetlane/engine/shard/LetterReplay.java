package dev.jetlane.engine.shard;

import dev.jetlane.engine.operator.Operator;
import dev.jetlane.engine.stored.LetterCursor;
import dev.jetlane.engine.stored.TopicPosition;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives dead letters to one writer's shards again, or in a sift writes them again without those of erased keys. */
final class LetterReplay<E> {
    private final OwnShards<E> own;
    private final KeyEraser<E> eraser;
    private final UnstagedLetters letters;
    private final ItemFolder<E> folder;

    LetterReplay(OwnShards<E> own, KeyEraser<E> eraser, UnstagedLetters letters, ItemFolder<E> folder) {
        this.own = own;
        this.eraser = eraser;
        this.letters = letters;
        this.folder = folder;
    }

    /** Takes letters by their offsets in their topic. Throws {@link Rewind}. */
    void take(Map<Long, Letter> found, List<TopicPosition> inputs, long now) {
        UnstagedLetters.inSourceOrder(found).forEach(letter -> {
            if (!letters.cursor().sift()) {
                own.own(own.readForAll(letter.getValue(), inputs, now)).stream()
                        .filter(item -> awaits(own.of(item), letter.getKey()))
                        .forEach(item -> folder.apply(item, Operator.Care.REPLAY, now));
            } else if (awaits(own.at(0), letter.getKey()) && !isErased(letter.getValue(), inputs, now)) {
                letters.add(letter.getValue());
            }
        });
    }

    boolean isErased(Letter letter, List<TopicPosition> inputs, long now) {
        return own.readForAll(letter, inputs, now).stream().anyMatch(eraser::covers);
    }

    /** Whether the shard is this group's, and had not had the letter at this offset when it was restored. */
    private boolean awaits(@Nullable Shard<E> shard, long offset) {
        LetterCursor had = shard == null ? null : shard.restoredAt().letters();
        return had != null && (had.order() < letters.cursor().order() || had.position() <= offset);
    }
}
