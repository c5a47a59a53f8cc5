package dev.jetlane.engine.operator;

import dev.jetlane.api.Slice;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;

/** How a window cuts time alike for all keys, in epoch milliseconds. A slice is named by its start. */
public sealed interface Slicing {
    long lateness();

    /** The last start that is not after the time. */
    long newestSliceOf(long time);

    /** The start of the next older slice that covers the time, or {@link Long#MIN_VALUE} where none does. */
    long olderSliceOf(long time, long start);

    long end(long start);

    /** Just the slices that start up to the returned time have ended by the given one. */
    long lastEndedBy(long time);

    default long closesAt(long start) {
        return end(start) + lateness();
    }

    /** Just the slices that start up to this time are closed under the watermark. */
    default long lastClosed(long watermark) {
        return watermark == Long.MIN_VALUE ? Long.MIN_VALUE : lastEndedBy(watermark - lateness());
    }

    default Slice slice(String key, long start) {
        return new Slice(key, Instant.ofEpochMilli(start), Instant.ofEpochMilli(end(start)));
    }

    record Steps(long size, long step, long lateness) implements Slicing {
        @Override
        public long newestSliceOf(long time) {
            return time - time % step;
        }

        @Override
        public long olderSliceOf(long time, long start) {
            return end(start - step) > time ? start - step : Long.MIN_VALUE;
        }

        @Override
        public long end(long start) {
            return start + size;
        }

        @Override
        public long lastEndedBy(long time) {
            return time - size;
        }
    }

    /** A day lasts from the first moment of its date to that of the next. */
    record Days(ZoneId zone, long lateness) implements Slicing {
        @Override
        public long newestSliceOf(long time) {
            LocalDate date = dateOf(time);
            // Clocks that go back over midnight show a date again whose day has ended.
            long next = startOf(date.plusDays(1));
            return next <= time ? next : startOf(date);
        }

        @Override
        public long olderSliceOf(long time, long start) {
            return Long.MIN_VALUE;
        }

        @Override
        public long end(long start) {
            return startOf(dateOf(start).plusDays(1));
        }

        @Override
        public long lastEndedBy(long time) {
            return newestSliceOf(time) - 1;
        }

        private LocalDate dateOf(long time) {
            return LocalDate.ofInstant(Instant.ofEpochMilli(time), zone);
        }

        private long startOf(LocalDate date) {
            return date.atStartOfDay(zone).toInstant().toEpochMilli();
        }
    }
}
