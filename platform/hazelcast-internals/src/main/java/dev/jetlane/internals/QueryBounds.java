package dev.jetlane.internals;

import com.hazelcast.config.Config;
import com.hazelcast.jet.config.EdgeConfig;
import com.hazelcast.jet.core.DAG;
import com.hazelcast.jet.core.Edge;
import com.hazelcast.jet.core.Vertex;
import com.hazelcast.jet.impl.util.WrappingProcessorMetaSupplier;
import com.hazelcast.jet.sql.impl.CalciteSqlOptimizerImpl;
import com.hazelcast.jet.sql.impl.PlanExecutor;
import com.hazelcast.jet.sql.impl.SqlJobInvocationObserver;
import com.hazelcast.sql.impl.SqlServiceImpl;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps every SQL query on a member, whoever sent it, from filling the heap or holding on to Jet's threads. */
public final class QueryBounds {
    private static final Pattern HOLDS_ROWS =
            Pattern.compile("(Sort|Hash Join|(Aggregate|Accumulate|Combine)(ByKey)?)(-\\d+)?");
    private static final Pattern MAKES_ROWS = Pattern.compile("Project|Calc|Index\\(|Join\\(");
    private static final Pattern KEEPS_ROWS = Pattern.compile("(SortCombine|Project)(-\\d+)?");
    private static final Pattern FIRST_ROWS = Pattern.compile("\n/\\* first ([1-9]\\d{0,17}) rows \\*/\\z");

    private QueryBounds() {}

    /** Every member of the cluster needs this. */
    public static void configure(Config member) {
        MemberStart.add(member, node -> {
            var optimizer = (CalciteSqlOptimizerImpl) ((SqlServiceImpl) node.getSqlService()).getOptimizer();
            new PrivateField<List<SqlJobInvocationObserver>>(PlanExecutor.class, "sqlJobInvocationObservers")
                    .get(optimizer.getPlanExecutor())
                    .add((dag, job) -> bound(dag));
        });
    }

    /** The query, with a note that no more than this many rows of its final sort will be read or skipped. */
    public static String sortingFirst(long rows, String query) {
        return "%s\n/* first %d rows */".formatted(query, rows);
    }

    static long sortedRowsOf(String query) {
        Matcher note = FIRST_ROWS.matcher(query);
        return note.find() ? Long.parseLong(note.group(1)) : Long.MAX_VALUE;
    }

    /** A cached plan comes here each time that it runs, and on several threads at once. */
    private static void bound(DAG dag) {
        synchronized (dag) {
            for (Vertex vertex : dag.vertices()) {
                if (vertex.getMetaSupplier() instanceof WrappingProcessorMetaSupplier) {
                    continue;
                }
                if (MAKES_ROWS.matcher(vertex.getName()).lookingAt()) {
                    vertex.updateMetaSupplier(usual -> new WrappingProcessorMetaSupplier(usual, QueuedRows::new));
                    dag.getOutboundEdges(vertex.getName())
                            .forEach(edge -> edge.setConfig(new EdgeConfig().setQueueSize(QueuedRows.QUEUE_SIZE)));
                } else if (HOLDS_ROWS.matcher(vertex.getName()).matches()) {
                    boolean feedsCaller = feedsCaller(dag, vertex);
                    vertex.updateMetaSupplier(usual ->
                            new WrappingProcessorMetaSupplier(usual, stage -> new BoundedStage(stage, feedsCaller)));
                }
            }
        }
    }

    private static boolean feedsCaller(DAG dag, Vertex vertex) {
        List<Edge> out = dag.getOutboundEdges(vertex.getName());
        if (out.size() != 1) {
            return false;
        }
        Vertex next = out.get(0).getDestination();
        return next.getName().equals("ClientSink")
                || (KEEPS_ROWS.matcher(next.getName()).matches() && feedsCaller(dag, next));
    }
}
