package dev.jetlane.api;

import dev.jetlane.api.spec.ViewBody;
import java.util.ArrayList;
import java.util.List;

/**
 * Declares how the rows of another view, of type {@code S}, become rows of type {@code R}. They follow every change and
 * deletion there. The functions must be deterministic. Ends with map, join or total, or with filter where the types are one.
 */
public final class RowsBuilder<S, R> {
    private final ViewDeclaration<R> declaration;
    private final View<S> source;
    private final List<Functions.Test<S>> filters = new ArrayList<>();
    private boolean continued;

    RowsBuilder(ViewDeclaration<R> declaration, View<S> source) {
        this.declaration = declaration;
        this.source = source;
        Class<R> rowType = declaration.view.rowType();
        declaration.endLater(() -> continued || !rowType.isAssignableFrom(source.rowType())
                ? null
                : new ViewBody.Mapped<>(rows(), rowType::cast));
    }

    public RowsBuilder<S, R> filter(Functions.Test<S> keep) {
        filters.add(keep);
        return this;
    }

    /** A row for each row, under the same key. Null gives none. */
    public void map(Functions.Extract<S, R> row) {
        declaration.end(new ViewBody.Mapped<>(rows(), row));
    }

    /** A row for each row, under the same key, made with the row that its foreign key names in another view, or with null. */
    public <J> void join(View<J> other, Functions.Extract<S, ?> foreignKey, Functions.Join<S, J, R> row) {
        declaration.end(new ViewBody.Joined<>(rows(), other, foreignKey, row));
    }

    /** A row for each group that has any rows, under the group's key. */
    public Groups<S, R> groupedBy(Functions.Extract<S, ?> key) {
        ViewBody.SourceRows<S> rows = rows();
        return (share, plus, minus) ->
                declaration.end(new ViewBody.Grouped<>(rows, key, declaration.view.rowType(), share, plus, minus));
    }

    private ViewBody.SourceRows<S> rows() {
        continued = true;
        return new ViewBody.SourceRows<>(source, List.copyOf(filters));
    }

    /** The step that follows {@link #groupedBy}. */
    public interface Groups<S, R> {
        /**
         * Adds up each row's share. When a row changes or goes, its old share is taken off with {@code minus}, which must
         * undo {@code plus} exactly, as it does for whole numbers and decimals.
         */
        void total(Functions.Extract<S, R> share, Functions.Merge<R> plus, Functions.Merge<R> minus);
    }
}
