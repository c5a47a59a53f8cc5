package dev.jetlane.views.fold;

import dev.jetlane.api.Slice;
import java.util.List;

/** What a table has to make durable, all of it in one commit. */
public record Staged(List<Change> changes, List<Result> results, List<Failure> failures) {
    /** A closed slice's result, as a record's value. */
    public record Result(Slice slice, byte[] value) {}

    /** A closed slice whose result could not be made. */
    public record Failure(Slice slice, String reason) {}
}
