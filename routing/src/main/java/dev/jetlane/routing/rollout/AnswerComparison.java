package dev.jetlane.routing.rollout;

import dev.jetlane.routing.rollout.Difference.Kind;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;

/**
 * Settles whether two versions answer one request alike, while the state under them keeps changing.
 *
 * <p>The versions are asked in turn, starting from the stable version's live answer, until {@link #isSettled}. A place
 * where they disagree is cleared as soon as the candidate matches the stable answer just before or just after it. It
 * counts only after the stable version has many times stood still around a candidate that says otherwise: once would
 * blame the candidate for a value that flipped and flipped back. Not thread-safe.
 */
public final class AnswerComparison {
    /** A value that flips at random between any two answers survives this many checks once in 4^12 requests. */
    private static final int CHECKS_TO_CONFIRM = 12;
    /** A place is given up once the stable version has moved this often, and thrice for each time it stood still. */
    private static final int MOVES_TO_GIVE_UP = 3;

    private static final class Suspect {
        int stoodStill;
        int moved;
    }

    private final String request;
    private final List<String> ignore;
    private final Map<JsonPointer, Suspect> suspects = new HashMap<>();
    private final Map<List<Object>, Difference> differences = new LinkedHashMap<>();
    private VersionAnswer stable;
    private VersionAnswer candidate;

    /** Starts from the first answer of each version; {@code request} is shown in examples. */
    public AnswerComparison(
            String request, List<String> ignore, VersionAnswer liveAnswer, VersionAnswer candidateAnswer) {
        this.request = request;
        this.ignore = ignore;
        this.stable = liveAnswer;
        this.candidate = candidateAnswer;
        if (!liveAnswer.isError()) {
            Mismatch.between(stable, candidate).forEach(this::suspect);
        }
    }

    public boolean isSettled() {
        return suspects.isEmpty();
    }

    /** Takes a stable answer that was asked for after the candidate's latest had arrived. */
    public void stableAnswered(VersionAnswer again) {
        Map<JsonPointer, Mismatch> before = Mismatch.between(stable, candidate);
        Map<JsonPointer, Mismatch> after = again.isError() ? Map.of() : Mismatch.between(again, candidate);
        suspects.entrySet()
                .removeIf(each -> settle(each.getValue(), before.get(each.getKey()), after.get(each.getKey())));
        stable = again;
    }

    /** Takes a candidate answer that was asked for after the stable version's latest had arrived. */
    public void candidateAnswered(VersionAnswer again) {
        candidate = again;
    }

    /** What has been settled so far, each field once. */
    public List<Difference> differences() {
        return List.copyOf(differences.values());
    }

    private void suspect(JsonPointer place, Mismatch mismatch) {
        if (mismatch.kind() == Kind.ADDED) {
            report(mismatch, Kind.ADDED);
        } else if (mismatch.isCoveredBy(ignore)) {
            report(mismatch, Kind.IGNORED);
        } else {
            suspects.put(place, new Suspect());
        }
    }

    private boolean settle(Suspect suspect, @Nullable Mismatch before, @Nullable Mismatch after) {
        if (before == null || after == null || before.kind() == Kind.ADDED || before.isCoveredBy(ignore)) {
            return true;
        }
        if (before.expectsSameAs(after)) {
            suspect.stoodStill++;
        } else {
            suspect.moved++;
        }
        boolean confirmed = suspect.stoodStill >= CHECKS_TO_CONFIRM;
        if (confirmed || suspect.moved >= MOVES_TO_GIVE_UP * (1 + suspect.stoodStill)) {
            report(before, confirmed ? before.kind() : Kind.VARIES);
            return true;
        }
        return false;
    }

    private void report(Mismatch mismatch, Kind kind) {
        differences.computeIfAbsent(List.of(mismatch.field(), kind), absent -> mismatch.report(request, kind));
    }
}
