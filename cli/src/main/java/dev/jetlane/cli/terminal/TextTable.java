package dev.jetlane.cli.terminal;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Aligned columns. Numbers stand to the right, and no value is cut. */
public final class TextTable {
    /** A longer value pushes its own row out, and does not widen all the others. */
    private static final int MAX_WIDTH = 80;

    private final List<List<String>> rows = new ArrayList<>();
    private final int[] widths;
    private final boolean[] numeric;

    public TextTable(String... headings) {
        widths = new int[headings.length];
        numeric = new boolean[headings.length];
        row((Object[]) headings);
    }

    /** Takes one value per heading. JSON text is shown without its quotes, and null as nothing. */
    public TextTable row(@Nullable Object... values) {
        var cells = new ArrayList<String>(values.length);
        for (int column = 0; column < values.length; column++) {
            Object value = values[column];
            numeric[column] |= value instanceof Number || (value instanceof JsonNode node && node.isNumber());
            String cell = Terminal.safe(text(value));
            widths[column] = Math.max(widths[column], Math.min(width(cell), MAX_WIDTH));
            cells.add(cell);
        }
        rows.add(cells);
        return this;
    }

    public void print() {
        Terminal.lines(rows.stream().map(this::format).toList());
    }

    private String format(List<String> cells) {
        var line = new StringBuilder();
        for (int column = 0; column < cells.size(); column++) {
            String cell = cells.get(column);
            String padding = " ".repeat(Math.max(0, widths[column] - width(cell)));
            line.append(numeric[column] ? padding + cell : cell + padding).append("  ");
        }
        return line.toString().stripTrailing();
    }

    private static int width(String cell) {
        return cell.codePointCount(0, cell.length());
    }

    private static String text(@Nullable Object value) {
        if (!(value instanceof JsonNode node)) {
            return value == null ? "" : value.toString();
        }
        if (node.isNull() || node.isMissingNode()) {
            return "";
        }
        if (node.isBigDecimal() && Math.abs(node.decimalValue().scale()) < 30) {
            return node.decimalValue().toPlainString();
        }
        return node.isString() ? node.asString() : node.toString();
    }
}
