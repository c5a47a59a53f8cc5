package dev.jetlane.cli.publish;

import dev.jetlane.cli.client.Installed;
import dev.jetlane.cli.publish.CsvOptions.DateOrder;
import dev.jetlane.cli.publish.CsvOptions.DecimalMark;
import dev.jetlane.cli.publish.NotationEvidence.Cell;
import dev.jetlane.cli.terminal.Failure;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.io.SerializedString;

/** One column: it sees every value, decides on one type for all of them, and then writes them. */
final class Column {
    /** Among numbers, dates or truth values, these stand for no value. */
    private static final Set<String> NO_VALUE =
            Set.of("-", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null", "None", "\\N");

    private enum Type {
        TEXT,
        NUMBER,
        DATE,
        TRUTH
    }

    private final InputText source;
    private final int index;
    private final boolean unnamed;
    private final SerializedString name;
    private final CsvOptions options;
    private final NotationEvidence<DecimalMark> marks = new NotationEvidence<>(DecimalMark.POINT, DecimalMark.COMMA);
    private final NotationEvidence<DateOrder> orders = new NotationEvidence<>(DateOrder.DMY, DateOrder.MDY);

    private long values;
    private long numbers;
    private long dates;
    private long truths;
    private boolean fractions;
    private boolean ungrouped;
    private boolean keptAsText;

    /** Amounts in a second currency are not numbers of this column. */
    private String currency = "";

    private @Nullable Cell notNumber;
    private @Nullable Cell shortYear;

    private Type type = Type.TEXT;
    private DecimalMark mark = DecimalMark.POINT;
    private DateOrder order = DateOrder.DMY;

    /** The first column may have no heading: it is a data frame's index, or a margin. */
    Column(InputText source, int index, String heading, CsvOptions options) {
        this.source = source;
        this.index = index;
        this.unnamed = heading.isEmpty();
        this.name = new SerializedString(unnamed ? "column1" : heading);
        this.options = options;
    }

    String name() {
        return name.getValue();
    }

    int index() {
        return index;
    }

    void keepAsText() {
        keptAsText = true;
    }

    boolean isKeptAsText() {
        return keptAsText;
    }

    void observe(long line, String cell) {
        if (cell.isEmpty() || keptAsText || (cell.length() <= 4 && NO_VALUE.contains(cell))) {
            return;
        }
        values++;
        Numbers.Reading number = Numbers.read(cell);
        if (number != null
                && (number.currency().isEmpty() || currency.isEmpty() || currency.equals(number.currency()))) {
            numbers++;
            currency = currency.isEmpty() ? number.currency() : currency;
            fractions |= number.fraction();
            ungrouped = ungrouped || (cell.indexOf('.') == cell.lastIndexOf('.') && cell.indexOf(' ') < 0);
            marks.add(line, cell, number.withPoint(), number.withComma());
            return;
        }
        if (notNumber == null) {
            notNumber = new Cell(line, cell);
        }
        if (cell.equalsIgnoreCase("true") || cell.equalsIgnoreCase("false")) {
            truths++;
        } else if (dates == values - 1) {
            observeDate(line, cell);
        }
    }

    private void observeDate(long line, String cell) {
        Dates.Reading date = Dates.read(cell, options.zone);
        if (date != null) {
            dates++;
            orders.add(line, cell, date.dayFirst(), date.monthFirst());
            if (date.shortYear() && shortYear == null) {
                shortYear = new Cell(line, cell);
            }
        }
    }

    /** The decimal mark that this column shows beyond doubt. */
    Optional<DecimalMark> provenMark() {
        return numbers == values && fractions ? marks.proven() : Optional.empty();
    }

    /**
     * Chooses the type, and returns a note if the choice may surprise.
     *
     * @param marksInFile the decimal marks that any column shows
     */
    Optional<String> decide(Set<DecimalMark> marksInFile, char delimiter) {
        if (values == 0) {
            return Optional.empty();
        }
        if (notNumber == null) {
            // Where every value is like 555 123 456 or 192.168.100.200, they are codes.
            if (fractions || ungrouped || marksInFile.contains(DecimalMark.COMMA) || options.decimal != null) {
                type = Type.NUMBER;
                mark = chooseMark(marksInFile, delimiter);
                return Optional.of("%s is published as numbers, without the %s".formatted(name(), currency))
                        .filter(note -> !currency.isEmpty());
            }
        } else if (truths == values) {
            type = Type.TRUTH;
        } else if (dates == values) {
            type = Type.DATE;
            order = chooseOrder();
        } else if (2 * numbers > values) {
            if (fractions || marks.ambiguous().isPresent()) {
                throw fault(notNumber, "is not a number, as the others are; correct it");
            }
            return Optional.of("%s is published as text, because of %s on line %d"
                    .formatted(name(), notNumber.quoted(), notNumber.line()));
        }
        return Optional.empty();
    }

    private DecimalMark chooseMark(Set<DecimalMark> marksInFile, char delimiter) {
        Optional<DecimalMark> known = Optional.ofNullable(options.decimal)
                .or(marks::earliest)
                .or(() -> marksInFile.size() == 1 ? marksInFile.stream().findFirst() : Optional.empty());
        Optional<Cell> doubt = marks.ambiguous();
        // Where commas part the fields, or nothing hints at a decimal comma, 1.234 is what programs mean by it.
        if (known.isEmpty()
                && doubt.isPresent()
                && (delimiter == ';' || doubt.get().text().contains(",") || marksInFile.size() > 1)) {
            throw fault(
                    doubt.get(),
                    "could have a decimal mark or a thousands mark; add --decimal point or --decimal comma");
        }
        DecimalMark chosen = known.orElse(DecimalMark.POINT);
        marks.against(chosen).ifPresent(cell -> {
            throw fault(
                    cell,
                    "is not written with a decimal %s, as the column is; correct it".formatted(lowerCase(chosen)));
        });
        return chosen;
    }

    private DateOrder chooseOrder() {
        if (options.dates == null && shortYear != null) {
            throw fault(
                    shortYear,
                    "does not show which number is the year; if it is the last, add --dates dmy or --dates mdy");
        }
        Optional<DateOrder> known = Optional.ofNullable(options.dates).or(orders::earliest);
        if (known.isEmpty()) {
            orders.ambiguous().ifPresent(cell -> {
                throw fault(cell, "could have the day or the month first; add --dates dmy or --dates mdy");
            });
        }
        DateOrder chosen = known.orElse(DateOrder.DMY);
        orders.against(chosen).ifPresent(cell -> {
            throw fault(cell, "is not in the order %s, as the column is; correct it".formatted(lowerCase(chosen)));
        });
        return chosen;
    }

    private Failure fault(Cell cell, String cause) {
        return source.fault(
                cell.line(),
                "%s in the column %s %s, or keep the column as it is with --text %s"
                        .formatted(cell.quoted(), name(), cause, Installed.quoted(name())));
    }

    private static String lowerCase(Enum<?> choice) {
        return choice.name().toLowerCase(Locale.ROOT);
    }

    void write(JsonGenerator json, String cell) {
        if (unnamed && cell.isEmpty()) {
            return;
        }
        json.writeName(name);
        if (cell.isEmpty() || (type != Type.TEXT && cell.length() <= 4 && NO_VALUE.contains(cell))) {
            json.writeNull();
            return;
        }
        switch (type) {
            case TEXT -> json.writeString(cell);
            case TRUTH -> json.writeBoolean(cell.equalsIgnoreCase("true"));
            case NUMBER ->
                json.writeNumber(unchanged(unchanged(Numbers.read(cell)).with(mark)));
            case DATE ->
                json.writeString(
                        unchanged(unchanged(Dates.read(cell, options.zone)).with(order)));
        }
    }

    private <T> T unchanged(@Nullable T checkedBefore) {
        if (checkedBefore == null) {
            throw new Failure(source.name() + " changed while it was being published");
        }
        return checkedBefore;
    }
}
