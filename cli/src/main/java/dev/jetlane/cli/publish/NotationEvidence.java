package dev.jetlane.cli.publish;

import dev.jetlane.cli.terminal.Terminal;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a column's values show about which of two ways of writing it uses, such as day first or month first. */
final class NotationEvidence<W extends Enum<W>> {
    /** A value, and where it stands. */
    record Cell(long line, String text) {
        String quoted() {
            return "'" + Terminal.shortened(text, 60) + "'";
        }
    }

    private final W first;
    private final W second;
    private final Map<W, Cell> proofs;
    private @Nullable Cell ambiguous;

    NotationEvidence(W first, W second) {
        this.first = first;
        this.second = second;
        this.proofs = new EnumMap<>(first.getDeclaringClass());
    }

    /** Takes what the text means in each way, or null where it cannot be read that way. */
    void add(long line, String text, @Nullable String asFirst, @Nullable String asSecond) {
        if (asFirst == null || asSecond == null) {
            W way = asFirst == null ? second : first;
            if (!proofs.containsKey(way)) {
                proofs.put(way, new Cell(line, text));
            }
        } else if (ambiguous == null && !asFirst.equals(asSecond)) {
            ambiguous = new Cell(line, text);
        }
    }

    /** The way that some value needs, if no value needs the other. */
    Optional<W> proven() {
        return proofs.size() == 1 ? proofs.keySet().stream().findFirst() : Optional.empty();
    }

    /** The way that the earliest telling value needs. */
    Optional<W> earliest() {
        return proofs.entrySet().stream()
                .min(Comparator.comparingLong(proof -> proof.getValue().line()))
                .map(Map.Entry::getKey);
    }

    /** The first value that cannot be read in this way. */
    Optional<Cell> against(W way) {
        return Optional.ofNullable(proofs.get(way == first ? second : first));
    }

    /** The first value that can be read in both ways, with different results. */
    Optional<Cell> ambiguous() {
        return Optional.ofNullable(ambiguous);
    }
}
