package dev.jetlane.cli.logs;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import dev.jetlane.cluster.jars.RunningApplication;
import java.util.List;
import java.util.Optional;
import org.slf4j.Marker;

/** Lets through what deployed applications log, under whatever names they give their loggers. */
final class ApplicationLines extends TurboFilter {
    /** These also run on applications' threads, as when a handler publishes. */
    private static final List<String> LIBRARIES = List.of("com.hazelcast.", "org.apache.kafka.", "kafka.");

    private final Level least;

    ApplicationLines(Level least) {
        this.least = least;
    }

    /** The name and version of the application that is logging on this thread, if one is. */
    static Optional<String> author(String logger) {
        return LIBRARIES.stream().anyMatch(logger::startsWith) ? Optional.empty() : RunningApplication.label();
    }

    @Override
    public FilterReply decide(
            Marker marker, Logger logger, Level level, String format, Object[] arguments, Throwable thrown) {
        boolean wouldBeDropped = !level.isGreaterOrEqual(logger.getEffectiveLevel());
        return wouldBeDropped
                        && level.isGreaterOrEqual(least)
                        && author(logger.getName()).isPresent()
                ? FilterReply.ACCEPT
                : FilterReply.NEUTRAL;
    }
}
