package dev.jetlane.engine.erasure;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.api.Key;
import dev.jetlane.binding.RecordCodec;
import dev.jetlane.engine.event.SourceRecord;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** Finds what may be the key of a record that cannot be read. It takes broken JSON, and text with separators. */
final class RecordWords {

    private static final Pattern STRING = Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"");
    private static final Pattern SEPARATORS = Pattern.compile("[\\s\\p{Cntrl}\"',;:=|{}\\[\\]\\uFFFD]+");
    private static final Pattern FIELD_SEPARATORS = Pattern.compile("[\\p{Cntrl}\",;|]+");

    /** Up to this many values are tried two by two, as the parts of a key. */
    private static final int MAX_PAIRED = 64;

    /** No key is longer. */
    private static final int MAX_KEY_CHARS = 1024;

    private RecordWords() {}

    static Stream<String> possibleKeys(SourceRecord record, RecordCodec records) {
        var values = new LinkedHashSet<String>();
        add(records.shownKey(record.key()), values);
        add(records.shownValue(record.value()), values);
        List<String> parts = values.stream().limit(MAX_PAIRED).toList();
        return Stream.concat(
                values.stream(), parts.stream().flatMap(first -> parts.stream().map(second -> Key.of(first, second))));
    }

    /** The whole text, each JSON string in it, and the words and fields between these. */
    private static void add(byte @Nullable [] bytes, Set<String> values) {
        if (bytes == null) {
            return;
        }
        String text = new String(bytes, UTF_8);
        if (text.length() <= MAX_KEY_CHARS) {
            values.add(text);
        }
        Matcher string = STRING.matcher(text);
        int from = 0;
        // Only the next quote can begin a string: searching on would take quadratic time where none ends.
        for (int quote = text.indexOf('"');
                quote >= 0 && string.region(quote, text.length()).lookingAt();
                quote = text.indexOf('"', from)) {
            addWords(text.substring(from, quote), values);
            values.add(unquoted(string.group()));
            from = string.end();
        }
        addWords(text.substring(from), values);
        values.removeIf(value -> value.isEmpty() || value.length() > MAX_KEY_CHARS);
    }

    private static void addWords(String text, Set<String> values) {
        SEPARATORS.splitAsStream(text).forEach(values::add);
        FIELD_SEPARATORS.splitAsStream(text).map(String::strip).forEach(values::add);
    }

    private static String unquoted(String string) {
        try {
            return JsonMapper.shared().readValue(string, String.class);
        } catch (JacksonException broken) {
            return string.substring(1, string.length() - 1);
        }
    }
}
