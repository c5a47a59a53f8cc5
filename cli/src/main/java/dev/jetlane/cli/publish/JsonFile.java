package dev.jetlane.cli.publish;

import dev.jetlane.binding.Binding;
import dev.jetlane.binding.NamedField;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.cli.terminal.Progress;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Reader;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.apache.commons.io.output.CountingOutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** JSON objects one after another, or in arrays. Numbers are passed on digit for digit. */
final class JsonFile implements EventFile {
    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Binding.MAX_NESTING)
                    .maxStringLength(MAX_EVENT_BYTES)
                    .build())
            .build();

    private final InputText source;
    private final @Nullable String keyField;
    private final @Nullable NamedField key;

    /** Where the event being read begins: a line that was cut short is noticed only on the next. */
    private long line;

    private long events;

    JsonFile(InputText source, @Nullable String keyField) {
        this.source = source;
        this.keyField = keyField;
        this.key = keyField == null ? null : NamedField.key(keyField);
    }

    @Override
    public @Nullable String keyField() {
        return keyField;
    }

    @Override
    public long check() throws IOException {
        var counter = new CountingOutputStream(OutputStream.nullOutputStream());
        JsonGenerator measured = Batches.writerTo(counter);
        LongSupplier size = () -> counter.getByteCount() + measured.streamWriteOutputBuffered();
        try (var progress = new Progress("Checking")) {
            forEachEvent(source.reader(progress), parser -> {
                checkEvent(parser, measured, size);
                events++;
            });
        }
        return events;
    }

    @Override
    public void copyTo(Batches batches) throws IOException {
        forEachEvent(source.reader(), parser -> {
            int depth = 0;
            while ((depth += copyToken(parser, batches.json())) > 0) {
                parser.nextToken();
            }
            batches.eventWritten();
        });
    }

    private void forEachEvent(Reader text, Consumer<JsonParser> action) {
        JsonParser parser = JSON.createParser(ObjectReadContext.empty(), text);
        try (parser) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token != JsonToken.START_ARRAY) {
                    readEvent(parser, action);
                    continue;
                }
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    readEvent(parser, action);
                }
            }
        } catch (JacksonException e) {
            long noticed = e.getLocation() == null
                    ? parser.currentLocation().getLineNr()
                    : e.getLocation().getLineNr();
            // The parser's remarks on its own settings mean nothing to the user.
            String cause = e.getOriginalMessage()
                    .replaceAll(":? \\(?(enable|from|for \\w+ starting|start marker) .*|, from `[^`]*`", "");
            throw source.fault(
                    line == 0 ? noticed : line,
                    "Not valid JSON%s: %s"
                            .formatted(line == 0 || line == noticed ? "" : ", as line " + noticed + " shows", cause));
        }
    }

    private void readEvent(JsonParser parser, Consumer<JsonParser> action) {
        line = parser.currentTokenLocation().getLineNr();
        if (!parser.isExpectedStartObjectToken()) {
            throw source.fault(line, "An event must be a JSON object, such as {\"id\": 1}");
        }
        action.accept(parser);
        line = 0;
    }

    private void checkEvent(JsonParser parser, JsonGenerator measured, LongSupplier size) {
        long limit = size.getAsLong() + MAX_EVENT_BYTES;
        NamedField.Search search = key == null ? null : key.search();
        int depth = 0;
        while (true) {
            JsonToken token = parser.currentToken();
            if (search != null && depth == 1 && (token.isScalarValue() || token.isStructStart())) {
                search.offer(parser);
            }
            depth += copyToken(parser, measured);
            if (size.getAsLong() > limit) {
                throw EventFile.tooLarge(source, line);
            }
            if (depth == 0) {
                break;
            }
            parser.nextToken();
        }
        if (search != null && keyField != null) {
            try {
                EventFile.checkKey(source, line, keyField, search.text());
            } catch (Unreadable e) {
                throw source.fault(line, e.reason());
            }
        }
    }

    /** Returns by how much the token changes the depth. */
    private static int copyToken(JsonParser parser, JsonGenerator out) {
        JsonToken token = parser.currentToken();
        if (token.isNumeric()) {
            out.writeNumber(parser.getStringCharacters(), parser.getStringOffset(), parser.getStringLength());
        } else {
            out.copyCurrentEvent(parser);
        }
        if (token.isStructStart()) {
            return 1;
        }
        return token.isStructEnd() ? -1 : 0;
    }
}
