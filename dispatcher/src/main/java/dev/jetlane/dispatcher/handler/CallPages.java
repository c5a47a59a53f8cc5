package dev.jetlane.dispatcher.handler;

import dev.jetlane.api.Page;
import dev.jetlane.api.View;
import dev.jetlane.binding.index.RowQuery;
import dev.jetlane.dispatcher.message.Reply;
import dev.jetlane.threads.ConcurrencyLimit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The pages and scans of one run of a handler. It notices an answer that was made from a first page which nobody asked to be
 * cut short, such as a sum, so that the handler can be run again on all the rows.
 */
final class CallPages implements AutoCloseable {
    static final int DEFAULT_ROWS = 1000;
    static final int MAX_ROWS = 10_000;
    static final int MAX_WHOLE_ROWS = 100_000;

    private final ServiceQueries queries;
    private final boolean whole;
    private final List<String> unaskedCursors = new ArrayList<>(0);
    private ConcurrencyLimit.@Nullable Turn scanning;

    /** Where whole, a page whose size nobody chose holds every row. */
    CallPages(ServiceQueries queries, boolean whole) {
        this.queries = queries;
        this.whole = whole;
    }

    /** A page is chosen where the caller or the handler gave a limit or a cursor. */
    <R> Page<R> page(View<R> view, RowQuery query, boolean chosen) {
        Page<R> page = queries.page(view, query);
        if (chosen || page.next() == null) {
            return page;
        } else if (!whole) {
            unaskedCursors.add(page.next());
            return page;
        }
        takeTurn();
        var rows = new ArrayList<>(page.rows());
        while (page.next() != null) {
            page = queries.page(view, new RowQuery(query.indexes(), query.parameters(), page.next(), MAX_ROWS));
            rows.addAll(page.rows());
            if (rows.size() > MAX_WHOLE_ROWS) {
                throw new CutShort();
            }
        }
        return new Page<>(rows, null);
    }

    <R> Stream<R> scan(View<R> view) {
        takeTurn();
        return queries.scan(view);
    }

    private void takeTurn() {
        if (scanning == null) {
            scanning = queries.turnToScan();
        }
    }

    /** Whether the handler left rows unread, and its reply gives the caller no way on to them. */
    boolean isCutShort(Reply reply) {
        return reply.status() < 500
                && unaskedCursors.stream()
                        .anyMatch(cursor -> !cursor.equals(reply.next())
                                && !reply.text().contains(cursor)
                                && reply.headers().stream().noneMatch(header -> header.contains(cursor)));
    }

    @Override
    public void close() {
        if (scanning != null) {
            scanning.close();
        }
    }

    /** A handler needs all the rows, and cannot be given them as a page. */
    static final class CutShort extends RuntimeException {
        static final String DETAIL =
                "The handler read only the first page of a view, and its answer does not lead to the next;"
                        + " use request.scan or request.sql for all the rows, or return the Page";
        private static final long serialVersionUID = 1;

        CutShort() {
            super(DETAIL, null, false, false);
        }
    }
}
