package dev.jetlane.internals;

import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.internal.serialization.Data;
import com.hazelcast.sql.impl.QueryException;
import com.hazelcast.sql.impl.SqlErrorCode;
import com.hazelcast.sql.impl.row.JetSqlRow;
import java.math.BigDecimal;
import java.time.temporal.Temporal;
import java.util.HashMap;
import java.util.Map;

/** One stage's share of the heap that the SQL queries in this process may hold together. One thread at a time may use it. */
final class QueryMemory {
    /** Starts the message of a query that was refused only because of the others. */
    static final String BUSY = "Other queries hold";

    private static final long LIMIT = Runtime.getRuntime().maxMemory() / 6;
    private static final long STEP = 256 << 10;
    private static final Map<Long, Long> RESERVED_BY_JOB = new HashMap<>();

    private final long job;
    private long reserved;

    QueryMemory(long job) {
        this.job = job;
    }

    /** States how much the stage holds now, and fails the query where that is too much. */
    void holds(long bytes) {
        if (bytes > reserved) {
            reserve(bytes - reserved + STEP);
        }
    }

    private void reserve(long more) {
        synchronized (RESERVED_BY_JOB) {
            long own = RESERVED_BY_JOB.getOrDefault(job, 0L) + more;
            long all =
                    RESERVED_BY_JOB.values().stream().mapToLong(Long::longValue).sum() + more;
            if (own > LIMIT * 3 / 4) {
                throw QueryException.dataException(
                        "The query would hold more than %d MiB on a member; narrow it, select fewer columns, or add an index"
                                .formatted((LIMIT * 3 / 4) >> 20));
            } else if (all > LIMIT) {
                throw QueryException.error(
                        SqlErrorCode.RESTARTABLE_ERROR, BUSY + " the memory that this one needs; try again shortly");
            }
            RESERVED_BY_JOB.put(job, own);
            reserved += more;
        }
    }

    void release() {
        synchronized (RESERVED_BY_JOB) {
            RESERVED_BY_JOB.computeIfPresent(job, (any, own) -> own == reserved ? null : own - reserved);
            reserved = 0;
        }
    }

    /** An estimate, with the row's place in a collection. */
    static long sizeOf(JetSqlRow row) {
        long bytes = 72;
        for (Object value : row.getValues()) {
            bytes += 4 + (value == null ? 0 : sizeOfValue(value));
        }
        return bytes;
    }

    private static long sizeOfValue(Object value) {
        if (value instanceof String text) {
            return 40L + text.length();
        } else if (value instanceof HazelcastJsonValue json) {
            return 56L + json.getValue().length();
        } else if (value instanceof Data data) {
            return 32L + data.totalSize();
        }
        return value instanceof Temporal ? 96 : value instanceof BigDecimal ? 40 : 16;
    }
}
