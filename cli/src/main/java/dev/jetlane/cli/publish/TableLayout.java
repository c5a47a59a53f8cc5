package dev.jetlane.cli.publish;

import static java.util.Objects.requireNonNullElse;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.jetlane.binding.FieldNames;
import dev.jetlane.cli.terminal.Failure;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where a file's table is, judged from its beginning.
 *
 * @param names one per column; empty for a column with no heading
 */
record TableLayout(char delimiter, long headerLine, List<String> names) {
    private static final int SAMPLE_ROWS = 200;

    /** Where several fit equally, the first: a comma is the likeliest to be part of a value. */
    private static final List<Character> DELIMITERS = List.of('\t', ';', ',', '|');

    private static final Pattern EXCEL_HINT = Pattern.compile("\"?sep=(.)\"?\\R");

    private record Line(long number, List<String> cells) {
        long filled() {
            return cells.stream().filter(cell -> !cell.isEmpty()).count();
        }

        /** Data frames are saved with an unnamed first column. */
        long named() {
            return cells.size() > 2 && cells.get(0).isEmpty() && filled() == cells.size() - 1 ? cells.size() : filled();
        }
    }

    /** Empty for a file with nothing in it. */
    static Optional<TableLayout> of(InputText source, @Nullable String key, CsvOptions options) throws IOException {
        String text = source.beginning();
        char delimiter = delimiter(text, options);
        List<Line> lines = sample(text, delimiter, Math.max(1, requireNonNullElse(options.headerLine, 1)));
        if (lines.isEmpty() && !text.isBlank()) {
            throw source.fault(
                    requireNonNullElse(options.headerLine, 1),
                    "No header can be read here; give its line with --header-line");
        }
        if (lines.isEmpty()) {
            return Optional.empty();
        }
        Line header = options.headerLine == null ? header(source, lines, key) : lines.get(0);
        return Optional.of(new TableLayout(delimiter, header.number(), header.cells()));
    }

    static CsvReader.CsvReaderBuilder reader(char delimiter) {
        return CsvReader.builder()
                .fieldSeparator(delimiter)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .trimWhitespacesAroundQuotes(true);
    }

    /** Spreadsheets and web pages leave no-break spaces as well as ordinary ones. */
    static String trim(String cell) {
        int from = 0;
        int to = cell.length();
        while (from < to && isSpace(cell.charAt(from))) {
            from++;
        }
        while (to > from && isSpace(cell.charAt(to - 1))) {
            to--;
        }
        return cell.substring(from, to);
    }

    private static boolean isSpace(char letter) {
        return letter <= ' ' ? Character.isWhitespace(letter) : letter >= 0xA0 && Character.isSpaceChar(letter);
    }

    private static char delimiter(String text, CsvOptions options) {
        String given = options.delimiter;
        if (given != null) {
            if (given.length() != 1 && !given.matches("tab|\\\\t")) {
                throw new Failure("--delimiter takes one character, or 'tab'");
            }
            return given.length() == 1 ? given.charAt(0) : '\t';
        }
        Matcher hint = EXCEL_HINT.matcher(text);
        if (hint.lookingAt()) {
            return hint.group(1).charAt(0);
        }
        return Collections.max(DELIMITERS, Comparator.comparingLong(delimiter -> fit(sample(text, delimiter, 1))));
    }

    /** Counts the lines of the commonest width above one, and then the width. */
    private static long fit(List<Line> lines) {
        return lines.stream()
                .filter(line -> line.cells().size() > 1)
                .collect(Collectors.groupingBy(line -> line.cells().size(), Collectors.counting()))
                .entrySet()
                .stream()
                .mapToLong(width -> (width.getValue() << 32) + width.getKey())
                .max()
                .orElse(0);
    }

    /** The first lines that hold anything, up to the first whose quotes make no sense with this delimiter. */
    private static List<Line> sample(String text, char delimiter, long firstLine) {
        var lines = new ArrayList<Line>();
        String rest = text.lines().skip(firstLine - 1).collect(Collectors.joining("\n"));
        try {
            Iterator<CsvRecord> records =
                    reader(delimiter).allowUnclosedQuote(true).ofCsvRecord(rest).iterator();
            while (lines.size() < SAMPLE_ROWS && records.hasNext()) {
                CsvRecord record = records.next();
                var line = new Line(
                        firstLine - 1 + record.getStartingLineNumber(),
                        record.getFields().stream().map(TableLayout::trim).toList());
                if (line.filled() > 0) {
                    lines.add(line);
                }
            }
            return lines;
        } catch (CsvParseException wrongQuotes) {
            return lines;
        }
    }

    /** Titles and notes fill fewer cells than the table's rows do. */
    private static Line header(InputText source, List<Line> lines, @Nullable String key) {
        long[] fills = lines.stream()
                .mapToLong(Line::filled)
                .filter(filled -> filled > 1)
                .sorted()
                .toArray();
        long usual = fills.length == 0 ? 1 : fills[fills.length / 2];
        List<Line> wide = lines.stream().filter(line -> line.named() >= usual).toList();
        if (key != null) {
            String plain = FieldNames.plain(key);
            Optional<Line> naming = lines.stream()
                    .filter(line -> line.number() <= wide.get(0).number()
                            ? line.named() >= Math.max(usual - 1, Math.min(usual, 2))
                            : usual <= 2)
                    .filter(line -> line.cells().stream()
                            .anyMatch(cell -> FieldNames.plain(cell).equals(plain)))
                    .findFirst();
            if (naming.isPresent()) {
                return naming.get();
            }
        }
        Line first = wide.get(0);
        for (String cell : first.cells()) {
            if (Numbers.read(cell) != null || Dates.isDate(cell)) {
                throw source.fault(
                        first.number(),
                        "'%s' is no column name, and no line above names all %d columns; add a header, or give its line with --header-line"
                                .formatted(cell, usual));
            }
        }
        return first;
    }
}
