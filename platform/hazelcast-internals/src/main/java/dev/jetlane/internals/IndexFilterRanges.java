package dev.jetlane.internals;

import com.hazelcast.query.impl.AbstractIndex;
import com.hazelcast.query.impl.CompositeValue;
import com.hazelcast.sql.impl.exec.scan.index.IndexCompositeFilter;
import com.hazelcast.sql.impl.exec.scan.index.IndexEqualsFilter;
import com.hazelcast.sql.impl.exec.scan.index.IndexFilter;
import com.hazelcast.sql.impl.exec.scan.index.IndexFilterValue;
import com.hazelcast.sql.impl.exec.scan.index.IndexRangeFilter;
import com.hazelcast.sql.impl.expression.ExpressionEvalContext;
import dev.jetlane.binding.index.FieldType;
import dev.jetlane.binding.index.IndexKey;
import dev.jetlane.binding.index.IndexKey.Bound;
import dev.jetlane.binding.index.IndexKey.Range;
import dev.jetlane.binding.index.RowIndex;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the condition of an SQL plan into stretches of an index. They may hold more rows than match, never fewer. */
record IndexFilterRanges(RowIndex index, ExpressionEvalContext arguments) {
    /** Apart from one another, and in the order of reading. */
    List<Range> of(@Nullable IndexFilter filter, boolean descending) {
        var apart = new ArrayList<Range>();
        for (Range range :
                ranges(filter).sorted(Comparator.comparing(Range::from)).toList()) {
            Range before = apart.isEmpty() ? null : apart.get(apart.size() - 1);
            if (before == null || before.to().compareTo(range.from()) < 0) {
                apart.add(range);
            } else if (before.to().compareTo(range.to()) < 0) {
                apart.set(apart.size() - 1, new Range(before.from(), range.to()));
            }
        }
        if (descending) {
            Collections.reverse(apart);
        }
        return apart;
    }

    private Stream<Range> ranges(@Nullable IndexFilter filter) {
        if (filter instanceof IndexCompositeFilter several) {
            return several.getFilters().stream().flatMap(this::ranges);
        } else if (filter instanceof IndexEqualsFilter equal) {
            return range(equal.getValue(), equal.getValue());
        }
        return filter instanceof IndexRangeFilter between
                ? range(between.getFrom(), between.getTo())
                : range(null, null);
    }

    private Stream<Range> range(@Nullable IndexFilterValue from, @Nullable IndexFilterValue to) {
        IndexKey least = end(from, Bound.LOWEST);
        IndexKey greatest = end(to, Bound.HIGHEST);
        return least == null || greatest == null || least.compareTo(greatest) > 0
                ? Stream.empty()
                : Stream.of(new Range(least, greatest));
    }

    /** Null for a comparison with NULL, which nothing satisfies. */
    private @Nullable IndexKey end(@Nullable IndexFilterValue end, Bound side) {
        var parts = new ArrayList<@Nullable Object>();
        if (end != null) {
            Object value = end.getValue(arguments);
            if (value == null) {
                return null;
            }
            for (Object part :
                    value instanceof CompositeValue several ? several.getComponents() : new Object[] {value}) {
                parts.add(part(index.fields().get(parts.size()).type(), part, side));
            }
        }
        return IndexKey.padded(parts, index.fields().size(), side);
    }

    private static @Nullable Object part(FieldType type, Object value, Bound side) {
        if (value == AbstractIndex.NULL) {
            return null;
        } else if (value == CompositeValue.NEGATIVE_INFINITY || value == CompositeValue.POSITIVE_INFINITY) {
            return value == CompositeValue.NEGATIVE_INFINITY ? Bound.LOWEST : Bound.HIGHEST;
        } else if (value instanceof Number number && (type == FieldType.DOUBLE || type == FieldType.FLOAT)) {
            return number.doubleValue();
        } else if (value instanceof Double || value instanceof Float) {
            // SQL rounds the column for this comparison, so its neighbours may match too.
            double number = ((Number) value).doubleValue();
            double slack = value instanceof Float single ? Math.ulp(single) : Math.ulp(number);
            double wider = side == Bound.LOWEST ? number - slack : number + slack;
            return Double.isFinite(wider) ? new BigDecimal(wider) : side;
        }
        return type.read(value.toString());
    }
}
