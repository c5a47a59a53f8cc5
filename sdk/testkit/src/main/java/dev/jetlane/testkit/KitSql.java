package dev.jetlane.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.hazelcast.config.Config;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.core.HazelcastInstance;
import com.hazelcast.core.HazelcastJsonValue;
import com.hazelcast.map.IMap;
import dev.jetlane.dispatcher.handler.Backend;
import dev.jetlane.internals.CheckedSelect;
import dev.jetlane.internals.QueryBounds;
import dev.jetlane.internals.SafeHazelcast;
import dev.jetlane.internals.SelectGuard;
import dev.jetlane.sql.Mappings;
import dev.jetlane.sql.SelectRunner;
import dev.jetlane.sql.SqlTable;
import dev.jetlane.threads.Daemons;
import dev.jetlane.threads.Waiting;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * Answers handlers' SQL with the engine that a member has. The first query starts one, alone and on loopback, which every kit in
 * the process then shares; each query is given the rows that it reads.
 */
final class KitSql {
    private static @Nullable HazelcastInstance engine;

    private KitSql() {}

    /** The rows of one view, and the type that gives their columns. */
    record Source(Class<?> rowType, Map<String, byte[]> rows) {}

    static synchronized Backend.SqlRows run(
            String query, List<@Nullable Object> parameters, Map<String, Source> views, Set<String> declared) {
        CheckedSelect select = SelectGuard.check(query, parameters, views.keySet(), declared::contains);
        if (engine == null) {
            engine = start();
        }
        var mappings = new Mappings(engine.getSql());
        for (String view : select.views()) {
            Source source = requireNonNull(views.get(view));
            var values = new HashMap<String, HazelcastJsonValue>();
            source.rows().forEach((key, json) -> values.put(key, new HazelcastJsonValue(new String(json, UTF_8))));
            IMap<String, HazelcastJsonValue> map = engine.getMap(view);
            map.clear();
            map.setAll(values);
            mappings.expose(
                    view,
                    view,
                    source.rowType(),
                    () -> source.rows().values().stream()
                            .limit(Mappings.SAMPLE_ROWS)
                            .toList());
        }
        SqlTable table = new SelectRunner(engine.getSql()).runWhole(select);
        return new Backend.SqlRows(table.names(), table.rows());
    }

    private static HazelcastInstance start() {
        Config config = SafeHazelcast.member("testkit-" + UUID.randomUUID(), "127.0.0.1", 0, List.of());
        config.setProperty("hazelcast.logging.type", "none");
        config.setProperty("hazelcast.wait.seconds.before.join", "0");
        config.getMetricsConfig().setEnabled(false);
        QueryBounds.configure(config);
        // Its threads take after the one that starts it, and must not keep the test's process alive.
        var starting = new FutureTask<>(() -> Hazelcast.newHazelcastInstance(config));
        Daemons.named("jetlane-testkit-sql").newThread(starting).start();
        return Waiting.result(starting, Duration.ofMinutes(2), "Starting the SQL engine");
    }
}
