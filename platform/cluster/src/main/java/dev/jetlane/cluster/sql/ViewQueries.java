package dev.jetlane.cluster.sql;

import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.cluster.control.Control;
import dev.jetlane.cluster.member.Members;
import dev.jetlane.cluster.units.ActiveVersion;
import dev.jetlane.cluster.views.RevisionBarrier;
import dev.jetlane.cluster.views.ViewCatalog;
import dev.jetlane.internals.CheckedSelect;
import dev.jetlane.internals.SelectGuard;
import dev.jetlane.refusal.Refused;
import dev.jetlane.sql.SelectRunner;
import dev.jetlane.sql.SqlTable;
import dev.jetlane.threads.ConcurrencyLimit;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs SELECTs over views, on a gateway or a member. Thread-safe; keep it. */
public final class ViewQueries {
    public static final int DEFAULT_ROWS = 10_000;

    /** Its 16 threads bound what all gateways run together, and keep queries from holding up other calls to a member. */
    private static final String EXECUTOR = "jetlane.sql";

    private static final Duration CALLER_CHECK = Duration.ofMillis(100);

    private final HazelcastInstance hazelcast;
    private final Control control;
    private final ViewCatalog views;
    private final ConcurrencyLimit callers = new ConcurrencyLimit("SQL queries", 4, 32, Duration.ofSeconds(10));
    private volatile long mappedRevision = -1;

    public ViewQueries(HazelcastInstance hazelcast, Control control, ViewCatalog views) {
        this.hazelcast = hazelcast;
        this.control = control;
        this.views = views;
    }

    /**
     * Has a member run a caller's query.
     *
     * @param readable the views that the query and its subqueries may read; any other is refused as forbidden
     * @param abandoned asked several times a second; true cancels the query
     */
    public SqlTable select(String query, int limit, Predicate<String> readable, BooleanSupplier abandoned) {
        if (limit < 1 || limit > SelectRunner.MAX_ROWS) {
            throw Refused.invalid("The limit is %d; use 1 to %d", limit, SelectRunner.MAX_ROWS);
        }
        CheckedSelect select = check(query, List.of(), readable);
        return callers.run(() -> whileWhole(select.views().iterator(), () -> {
            mapLatest();
            return new Members(hazelcast)
                    .callWhileWanted(
                            EXECUTOR, CALLER_CHECK, abandoned, SelectRunner.class, runner -> runner.run(select, limit));
        }));
    }

    /** Runs a handler's query on this member, until it ends or the thread is interrupted. */
    public SqlTable selectHere(String query, List<@Nullable Object> parameters, Set<String> declared) {
        CheckedSelect select = check(query, parameters, declared::contains);
        var runner = new SelectRunner(hazelcast.getSql());
        return whileWhole(select.views().iterator(), () -> {
            if (mappedRevision == control.state().revision()) {
                try {
                    return runner.runWhole(select);
                } catch (Refused e) {
                    // A column that is found by sampling may be newer than the mapping.
                    if (e.reason() != Refused.Reason.INVALID) {
                        throw e;
                    }
                }
            }
            mapLatest();
            return runner.runWhole(select);
        });
    }

    private CheckedSelect check(String query, List<@Nullable Object> parameters, Predicate<String> readable) {
        return SelectGuard.check(
                query, parameters, control.state().all(ActiveVersion.ALL).keySet(), readable);
    }

    private SqlTable whileWhole(Iterator<String> names, Supplier<SqlTable> work) {
        return names.hasNext() ? views.rows(names.next()).whileWhole(() -> whileWhole(names, work)) : work.get();
    }

    private void mapLatest() {
        long revision = control.state().revision();
        RevisionBarrier.await(new Members(hazelcast), revision);
        mappedRevision = revision;
    }
}
