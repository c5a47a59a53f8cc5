package dev.jetlane.internals;

import com.hazelcast.jet.sql.impl.calcite.parser.HazelcastSqlParser;
import com.hazelcast.jet.sql.impl.validate.HazelcastSqlConformance;
import com.hazelcast.shaded.org.apache.calcite.avatica.util.Casing;
import com.hazelcast.shaded.org.apache.calcite.avatica.util.Quoting;
import com.hazelcast.shaded.org.apache.calcite.sql.SqlCall;
import com.hazelcast.shaded.org.apache.calcite.sql.SqlDynamicParam;
import com.hazelcast.shaded.org.apache.calcite.sql.SqlIdentifier;
import com.hazelcast.shaded.org.apache.calcite.sql.SqlJoin;
import com.hazelcast.shaded.org.apache.calcite.sql.SqlKind;
import com.hazelcast.shaded.org.apache.calcite.sql.SqlNode;
import com.hazelcast.shaded.org.apache.calcite.sql.SqlNodeList;
import com.hazelcast.shaded.org.apache.calcite.sql.SqlNumericLiteral;
import com.hazelcast.shaded.org.apache.calcite.sql.SqlOrderBy;
import com.hazelcast.shaded.org.apache.calcite.sql.SqlSelect;
import com.hazelcast.shaded.org.apache.calcite.sql.SqlWith;
import com.hazelcast.shaded.org.apache.calcite.sql.SqlWithItem;
import com.hazelcast.shaded.org.apache.calcite.sql.parser.SqlParseException;
import com.hazelcast.shaded.org.apache.calcite.sql.parser.SqlParser;
import dev.jetlane.refusal.Refused;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Lets through one SELECT that reads views and nothing else. Hazelcast's SQL can also write, start jobs and read the
 * members' files. The guard uses Hazelcast's own parser, so the two cannot read a statement differently.
 */
public final class SelectGuard {
    private static final int MAX_LENGTH = 16_000;
    private static final int MAX_DEPTH = 200;
    /** More rows than any view has, and few enough to add up. */
    private static final long ALL_ROWS = 1L << 40;

    private static final Set<SqlKind> QUERIES = EnumSet.of(
            SqlKind.SELECT, SqlKind.ORDER_BY, SqlKind.WITH, SqlKind.UNION, SqlKind.INTERSECT, SqlKind.EXCEPT);
    private static final SqlParser.Config PARSER = SqlParser.config()
            .withCaseSensitive(true)
            .withUnquotedCasing(Casing.UNCHANGED)
            .withQuotedCasing(Casing.UNCHANGED)
            .withQuoting(Quoting.DOUBLE_QUOTE)
            .withConformance(HazelcastSqlConformance.INSTANCE)
            .withParserFactory(HazelcastSqlParser.FACTORY);

    private final Set<String> views;
    private final Predicate<String> readable;
    private final List<@Nullable Object> parameters;
    private final Set<String> read = new TreeSet<>();
    private long skipped;

    private SelectGuard(List<@Nullable Object> parameters, Set<String> views, Predicate<String> readable) {
        this.parameters = parameters;
        this.views = views;
        this.readable = readable;
    }

    /**
     * Finds the views that a query reads, in its subqueries too.
     *
     * @throws Refused for anything but a SELECT over these views, and as forbidden for one that is not readable
     */
    public static CheckedSelect check(
            String query, List<@Nullable Object> parameters, Set<String> views, Predicate<String> readable) {
        SqlNodeList statements = parse(query);
        if (statements.size() != 1 || !statements.get(0).isA(QUERIES)) {
            throw Refused.invalid("Only one SELECT over views can be run");
        }
        var guard = new SelectGuard(parameters, views, readable);
        guard.visit(statements.get(0), Set.of(), 0);
        long fetched =
                statements.get(0) instanceof SqlOrderBy top && top.fetch != null ? guard.rows(top.fetch) : ALL_ROWS;
        return new CheckedSelect(query, parameters, guard.read, guard.skipped, fetched);
    }

    private long rows(SqlNode count) {
        Object value = null;
        if (count instanceof SqlNumericLiteral literal) {
            value = literal.bigDecimalValue();
        } else if (count instanceof SqlDynamicParam parameter && parameter.getIndex() < parameters.size()) {
            value = parameters.get(parameter.getIndex());
        }
        return value instanceof Number number
                ? (long) Math.max(0, Math.min(ALL_ROWS, Math.ceil(number.doubleValue())))
                : ALL_ROWS;
    }

    private static SqlNodeList parse(String query) {
        if (query.length() > MAX_LENGTH) {
            throw Refused.tooLarge("The query is longer than %d characters", MAX_LENGTH);
        }
        try {
            return SqlParser.create(query, PARSER).parseStmtList();
        } catch (SqlParseException e) {
            if (e.getCause() instanceof StackOverflowError) {
                throw tooDeep();
            }
            throw Refused.invalid(
                    "The query is not valid SQL: %s",
                    String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
        }
    }

    /** The local names are those that a WITH has put in scope. */
    private void visit(@Nullable SqlNode node, Set<String> local, int depth) {
        if (depth > MAX_DEPTH) {
            throw tooDeep();
        } else if (node instanceof SqlNodeList list) {
            list.forEach(item -> visit(item, local, depth + 1));
        } else if (node instanceof SqlWith with) {
            var scope = new HashSet<>(local);
            for (SqlNode item : with.withList) {
                visit(((SqlWithItem) item).query, scope, depth + 1);
                scope.add(((SqlWithItem) item).name.getSimple());
            }
            visit(with.body, scope, depth + 1);
        } else if (node instanceof SqlCall call) {
            if (call.isA(Set.of(SqlKind.EXPLICIT_TABLE, SqlKind.COLLECTION_TABLE))
                    || call.getOperator().getName().equalsIgnoreCase("GET_DDL")) {
                throw notAView(call);
            }
            call.getOperandList().forEach(operand -> visit(operand, local, depth + 1));
            if (call instanceof SqlSelect select) {
                source(select.getFrom(), local);
            }
            SqlNode offset = call instanceof SqlOrderBy sort
                    ? sort.offset
                    : call instanceof SqlSelect select ? select.getOffset() : null;
            skipped += offset == null ? 0 : rows(offset);
        }
    }

    private void source(@Nullable SqlNode from, Set<String> local) {
        if (from instanceof SqlIdentifier table) {
            if (table.isSimple() && views.contains(table.getSimple())) {
                if (!readable.test(table.getSimple())) {
                    throw Refused.forbidden("The query reads the view '%s'; it may read only %s", table, readable());
                }
                read.add(table.getSimple());
            } else if (!table.isSimple() || !local.contains(table.getSimple())) {
                throw Refused.notFound("No view is named '%s'; there are %s", table, readable());
            }
        } else if (from instanceof SqlJoin join) {
            source(join.getLeft(), local);
            source(join.getRight(), local);
        } else if (from instanceof SqlCall call && call.getKind() == SqlKind.AS) {
            source(call.operand(0), local);
        } else if (from != null && !from.isA(QUERIES) && from.getKind() != SqlKind.VALUES) {
            throw notAView(from);
        }
    }

    private List<String> readable() {
        return views.stream().filter(readable).toList();
    }

    private static Refused notAView(SqlNode node) {
        return Refused.invalid(
                "A query reads views only, unlike line %d, column %d",
                node.getParserPosition().getLineNum(), node.getParserPosition().getColumnNum());
    }

    private static Refused tooDeep() {
        return Refused.invalid("The query is nested more than %d deep", MAX_DEPTH);
    }
}
