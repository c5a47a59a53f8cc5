package dev.jetlane.state;

import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The only exception that a processor may let out. Jet sends a job's failure to its coordinator, and where the
 * deserialization filter refuses a class in it, such as one of Kafka's, the job hangs for two minutes instead of failing.
 */
public final class JobFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Jet keeps only the text of a finished job's failure. */
    static final String FENCED = "Another owner has claimed the shard";

    /** Keeps the failure's messages and innermost stack, and none of its classes. */
    public JobFailure(Throwable failure) {
        super(describe(failure), null, false, true);
        causes(failure).reduce((outer, inner) -> inner).ifPresent(root -> setStackTrace(root.getStackTrace()));
    }

    private static String describe(Throwable failure) {
        if (ShardLog.isFenced(failure)) {
            return FENCED;
        }
        return causes(failure)
                .filter(cause -> !(cause instanceof CompletionException || cause instanceof ExecutionException))
                .map(Throwable::toString)
                .collect(Collectors.joining(", caused by "));
    }

    static Stream<Throwable> causes(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause);
    }
}
