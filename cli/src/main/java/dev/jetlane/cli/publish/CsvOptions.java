package dev.jetlane.cli.publish;

import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What settles a table that could be read in two ways. */
final class CsvOptions {
    enum DecimalMark {
        POINT,
        COMMA
    }

    enum DateOrder {
        DMY,
        MDY
    }

    @Option(
            names = "--delimiter",
            paramLabel = "CHAR",
            description = "CSV: what stands between fields, or 'tab' (default: whichever of , ; | and tab fits).")
    @Nullable
    String delimiter;

    @Option(
            names = "--header-line",
            paramLabel = "N",
            description = "CSV: the line with the column names (default: the first that spans the table).")
    @Nullable
    Integer headerLine;

    @Option(
            names = "--decimal",
            paramLabel = "point|comma",
            description = "CSV: the decimal mark, where the file does not show it.")
    @Nullable
    DecimalMark decimal;

    @Option(
            names = "--dates",
            paramLabel = "dmy|mdy",
            description = "CSV: the order in dates such as 01/02/2026, where the file does not show it.")
    @Nullable
    DateOrder dates;

    @Option(
            names = "--zone",
            paramLabel = "ZONE",
            description = "CSV: the zone of times that name none, such as UTC or Europe/Paris.")
    @Nullable
    ZoneId zone;

    @Option(
            names = "--text",
            split = ",",
            paramLabel = "COLUMN",
            description = "CSV: publish these columns as text, as they are written.")
    List<String> text = List.of();
}
