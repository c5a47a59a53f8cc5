package dev.jetlane.quotes;

import dev.jetlane.api.Arrival;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** The quotes of one key and window, in log order even where a producer spread the key over partitions. */
final class Quotes {
    private record Quote(String text, Arrival arrival) {}

    private final List<Quote> quotes = new ArrayList<>();

    void add(String text, Arrival arrival) {
        int at = quotes.size();
        while (at > 0 && quotes.get(at - 1).arrival().isAfter(arrival)) {
            at--;
        }
        quotes.add(at, new Quote(text, arrival));
    }

    String joined() {
        return quotes.stream()
                .map(quote -> quote.text().toUpperCase(Locale.ROOT))
                .collect(Collectors.joining(" *** "));
    }
}
