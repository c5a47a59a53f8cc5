package dev.jetlane.cli.publish;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.jetlane.binding.FieldNames;
import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.client.Installed;
import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.cli.terminal.Progress;
import dev.jetlane.cli.terminal.Terminal;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;

/** A table whose rows become JSON objects, with the headings as field names. */
final class CsvFile implements EventFile {
    private static final Pattern TOTAL = Pattern.compile("(?i)((grand )?totals?|sum|summe|gesamt|totaal):?");

    /** The most bytes that JSON takes for one character, and for the punctuation around one field. */
    private static final int MOST_BYTES = 6;

    private final InputText source;
    private final @Nullable String key;
    private final CsvOptions options;
    private final List<Column> columns = new ArrayList<>();
    private @Nullable TableLayout layout;
    private @Nullable Column keyColumn;
    private String[] lastRow = {};
    private long lastLine;
    private long rows;

    private interface RowAction {
        void accept(long line, String[] cells);
    }

    CsvFile(InputText source, @Nullable String key, CsvOptions options) {
        this.source = source;
        this.key = key;
        this.options = options;
    }

    @Override
    public @Nullable String keyField() {
        return keyColumn == null ? null : keyColumn.name();
    }

    @Override
    public long check() throws IOException {
        layout = TableLayout.of(source, key, options).orElse(null);
        if (layout == null) {
            return 0;
        }
        makeColumns(layout);
        try (var progress = new Progress("Checking")) {
            forEachRow(source.reader(progress), this::checkRow);
        }
        refuseTotals();
        Set<CsvOptions.DecimalMark> marks = EnumSet.noneOf(CsvOptions.DecimalMark.class);
        columns.forEach(column -> column.provenMark().ifPresent(marks::add));
        var notes = new ArrayList<String>();
        if (layout.headerLine() > 1) {
            notes.add("The header is on line %d; the lines above it are skipped".formatted(layout.headerLine()));
        }
        for (Column column : columns) {
            column.decide(marks, layout.delimiter()).ifPresent(notes::add);
        }
        notes.forEach(Terminal::note);
        return rows;
    }

    @Override
    public void copyTo(Batches batches) throws IOException {
        JsonGenerator json = batches.json();
        forEachRow(source.reader(), (line, cells) -> {
            json.writeStartObject();
            for (Column column : columns) {
                column.write(json, cells[column.index()]);
            }
            json.writeEndObject();
            batches.eventWritten();
        });
    }

    private void makeColumns(TableLayout table) {
        var byName = new HashMap<String, Column>();
        for (int index = 0; index < table.names().size(); index++) {
            String heading = table.names().get(index).replaceAll("[\\s\\h]+", " ");
            if (heading.isEmpty() && index > 0) {
                continue;
            }
            var column = new Column(source, index, heading, options);
            Column same = byName.put(FieldNames.plain(column.name()), column);
            if (same != null) {
                throw source.fault(
                        table.headerLine(),
                        "The columns '%s' and '%s' have the same name; rename one"
                                .formatted(same.name(), column.name()));
            }
            columns.add(column);
        }
        Function<String, Column> find = name -> Optional.ofNullable(byName.get(FieldNames.plain(name)))
                .orElseThrow(() -> source.fault(
                        table.headerLine(),
                        "No column is named '%s'; the columns are %s"
                                .formatted(
                                        name,
                                        Terminal.shortened(
                                                columns.stream()
                                                        .map(Column::name)
                                                        .collect(Collectors.joining(", ")),
                                                500))));
        options.text.forEach(name -> find.apply(name).keepAsText());
        keyColumn = key == null ? null : find.apply(key);
    }

    /** Skips empty rows, and the header where it comes again, as it does in files that were joined. */
    private void forEachRow(BufferedReader text, RowAction action) throws IOException {
        TableLayout table = requireNonNull(layout);
        long skipped = table.headerLine() - 1;
        try (text) {
            for (long line = 0; line < skipped; line++) {
                text.readLine();
            }
            CsvReader<CsvRecord> records = TableLayout.reader(table.delimiter())
                    .allowUnclosedQuote(false)
                    .maxBufferSize(2 * MAX_EVENT_BYTES)
                    .ofCsvRecord(text);
            long line = table.headerLine();
            try {
                for (CsvRecord record : records) {
                    line = skipped + record.getStartingLineNumber();
                    var cells = new String[record.getFieldCount()];
                    boolean empty = true;
                    for (int index = 0; index < cells.length; index++) {
                        cells[index] = TableLayout.trim(record.getField(index));
                        empty &= cells[index].isEmpty();
                    }
                    if (!empty && !Arrays.asList(cells).equals(table.names())) {
                        action.accept(line, cells);
                    }
                }
            } catch (CsvParseException e) {
                throw unparsable(e, skipped, line + 1);
            }
        }
    }

    private Failure unparsable(CsvParseException error, long skipped, long nextLine) {
        Throwable cause = error;
        while (cause.getCause() != null) {
            cause = cause.getCause();
        }
        if (cause instanceof Failure failure) {
            return failure;
        }
        Matcher line = Pattern.compile("line ([0-9]+)").matcher(String.valueOf(error.getMessage()));
        return source.fault(
                line.find() ? skipped + Long.parseLong(line.group(1)) : nextLine,
                "A quoted value does not end where its field does, or is too long; inside quotes, write a quote twice");
    }

    private void checkRow(long line, String[] cells) {
        checkWidth(line, cells);
        long characters = 0;
        for (Column column : columns) {
            String cell = cells[column.index()];
            column.observe(line, cell);
            characters += cell.length() + column.name().length() + 1;
        }
        if (characters * MOST_BYTES > MAX_EVENT_BYTES && bytes(cells) > MAX_EVENT_BYTES) {
            throw EventFile.tooLarge(source, line);
        }
        if (keyColumn != null) {
            EventFile.checkKey(source, line, keyColumn.name(), cells[keyColumn.index()]);
        }
        lastRow = cells;
        lastLine = line;
        rows++;
    }

    private void checkWidth(long line, String[] cells) {
        List<String> names = requireNonNull(layout).names();
        int needed = columns.get(columns.size() - 1).index() + 1;
        if (cells.length < needed) {
            throw source.fault(
                    line,
                    "The row has %s, and the header on line %d has %d"
                            .formatted(Terminal.count(cells.length, "field"), layout.headerLine(), needed));
        }
        for (int index = 1; index < cells.length; index++) {
            if (!cells[index].isEmpty()
                    && (index >= names.size() || names.get(index).isEmpty())) {
                throw source.fault(
                        line,
                        "Field %d, '%s', has no name in the header on line %d; name its column, or put quotes around values that hold '%s'"
                                .formatted(
                                        index + 1,
                                        Terminal.shortened(cells[index], 60),
                                        layout.headerLine(),
                                        layout.delimiter()));
            }
        }
    }

    private long bytes(String[] cells) {
        var row = new HashMap<String, String>();
        columns.forEach(column -> row.put(column.name(), cells[column.index()]));
        return GatewayClient.JSON.writeValueAsBytes(row).length;
    }

    private void refuseTotals() {
        if (rows < 2) {
            return;
        }
        columns.stream()
                .filter(column -> !lastRow[column.index()].isEmpty())
                .findFirst()
                .filter(column -> !column.isKeptAsText()
                        && TOTAL.matcher(lastRow[column.index()]).matches())
                .ifPresent(column -> {
                    throw source.fault(
                            lastLine,
                            "The last row seems to hold totals; delete it or, if it is an event, add --text "
                                    + Installed.quoted(column.name()));
                });
    }
}
