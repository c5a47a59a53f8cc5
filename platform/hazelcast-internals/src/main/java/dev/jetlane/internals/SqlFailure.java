package dev.jetlane.internals;

import com.hazelcast.sql.HazelcastSqlException;
import com.hazelcast.sql.impl.SqlErrorCode;

/** Why a query failed. Hazelcast's exception has a public code, whose values are internal. */
public enum SqlFailure {
    TIMED_OUT,
    /** Other queries hold the memory that it needs. */
    BUSY,
    /** Members, partitions or mappings changed under it, so it may succeed a moment later. */
    CLUSTER_CHANGED,
    /** The query itself, or the data that it met. */
    INVALID;

    /** A timeout has no code of its own in practice: it cancels the query's job. */
    private static final String CANCELLED = "The Jet SQL job failed: CANCEL_FORCEFUL";

    public static SqlFailure of(HazelcastSqlException failure) {
        if (failure.getCode() == SqlErrorCode.RESTARTABLE_ERROR
                && String.valueOf(failure.getMessage()).contains(QueryMemory.BUSY)) {
            return BUSY;
        }
        return switch (failure.getCode()) {
            case SqlErrorCode.TIMEOUT -> TIMED_OUT;
            case SqlErrorCode.CONNECTION_PROBLEM,
                    SqlErrorCode.PARTITION_DISTRIBUTION,
                    SqlErrorCode.TOPOLOGY_CHANGE,
                    SqlErrorCode.RESTARTABLE_ERROR,
                    SqlErrorCode.OBJECT_NOT_FOUND -> CLUSTER_CHANGED;
            default -> CANCELLED.equals(failure.getMessage()) ? TIMED_OUT : INVALID;
        };
    }
}
