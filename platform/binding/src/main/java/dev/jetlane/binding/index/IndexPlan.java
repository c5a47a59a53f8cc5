package dev.jetlane.binding.index;

import static java.util.Objects.requireNonNull;

import dev.jetlane.binding.index.IndexKey.Bound;
import dev.jetlane.refusal.Refused;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a query is answered: which stretch of which index is read, and which of the rows there belong to the page. The same
 * query always gets the same plan. Immutable.
 */
public final class IndexPlan {
    private final RowQuery query;
    private final Map<IndexedField, FieldCondition> conditions;
    private final @Nullable IndexedField sort;
    private final boolean descending;
    private final RowIndex index;
    private final List<IndexedField> order;
    /** The fields of the order, and then the others that have a condition. */
    private final List<IndexedField> read;

    private final @Nullable RowPosition after;

    /** Throws {@link Refused} for a field with no index, a value that does not fit its field, or a foreign cursor. */
    public IndexPlan(RowQuery query) {
        this.query = query;
        conditions = FieldCondition.of(query);
        String sorted = query.parameters().get(RowQuery.SORT);
        descending = sorted != null && sorted.startsWith("-");
        sort = sorted == null ? null : query.field(sorted.substring(descending ? 1 : 0));
        index = query.indexes().stream()
                .max(Comparator.comparingInt(this::merit))
                .orElseThrow();
        order = isInOrder(index)
                ? index.fields().subList(fixed(index), index.fields().size())
                : List.of(requireNonNull(sort));
        read = Stream.concat(order.stream(), conditions.keySet().stream())
                .distinct()
                .toList();
        after = query.after() == null ? null : RowPosition.parse(order, query.after());
    }

    /** Narrowing the stretch counts for more than sparing the sort. */
    private int merit(RowIndex candidate) {
        int fixed = fixed(candidate);
        boolean ranged = fixed < candidate.fields().size()
                && conditions.containsKey(candidate.fields().get(fixed));
        return 4 * fixed + (ranged ? 2 : 0) + (isInOrder(candidate) ? 1 : 0);
    }

    /** How many of the index's first fields have one value. */
    private int fixed(RowIndex candidate) {
        return (int) candidate.fields().stream()
                .takeWhile(field ->
                        conditions.containsKey(field) && conditions.get(field).isOneValue())
                .count();
    }

    private boolean isInOrder(RowIndex candidate) {
        int place = sort == null ? 0 : candidate.fields().indexOf(sort);
        return place >= 0 && place <= fixed(candidate);
    }

    public RowQuery query() {
        return query;
    }

    public RowIndex index() {
        return index;
    }

    /** Whether the index gives the rows in the query's order, so that reading may stop at a full page. */
    public boolean isInOrder() {
        return isInOrder(index);
    }

    public boolean isDescending() {
        return descending;
    }

    /** The stretch that holds the page's rows. */
    public IndexKey.Range range() {
        int fixed = fixed(index);
        var from = new ArrayList<@Nullable Object>();
        var to = new ArrayList<@Nullable Object>();
        index.fields().stream()
                .limit(fixed + 1L)
                .map(conditions::get)
                .filter(Objects::nonNull)
                .forEach(condition -> {
                    from.add(condition.least());
                    to.add(condition.greatest());
                });
        if (after != null && isInOrder()) {
            List<@Nullable Object> start = descending ? to : from;
            start.subList(fixed, start.size()).clear();
            start.addAll(after.parts());
        }
        int length = index.fields().size();
        return new IndexKey.Range(
                IndexKey.padded(from, length, Bound.LOWEST), IndexKey.padded(to, length, Bound.HIGHEST));
    }

    /** Of the rows at the stretch's start, those up to this key were on earlier pages. */
    public @Nullable String resumesAfter() {
        return after != null && isInOrder() ? after.key() : null;
    }

    /** An empty page, for rows that {@link #place} has placed. */
    public <R> PageRows<RowPosition, R> page(ToIntFunction<R> bytes) {
        return new PageRows<>(direction(), query.limit(), bytes);
    }

    /** Null for a row that does not match, or was on an earlier page. Its JSON runs from the offset to the array's end. */
    public @Nullable RowPosition place(String key, byte[] json, int offset) {
        FieldTexts texts = IndexedField.read(read, json, offset);
        var values = new ArrayList<@Nullable String>(order.size());
        for (int i = 0; i < read.size(); i++) {
            FieldCondition condition = conditions.get(read.get(i));
            if (condition != null && !condition.holds(texts.text(i), texts.isQuoted(i))) {
                return null;
            }
            if (i < order.size()) {
                values.add(texts.text(i));
            }
        }
        var position = new RowPosition(order, values, key);
        return after == null || direction().compare(position, after) > 0 ? position : null;
    }

    private Comparator<RowPosition> direction() {
        return descending ? Comparator.reverseOrder() : Comparator.naturalOrder();
    }
}
