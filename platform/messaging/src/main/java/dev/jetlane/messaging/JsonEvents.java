package dev.jetlane.messaging;

import dev.jetlane.binding.Binding;
import dev.jetlane.binding.NamedField;
import dev.jetlane.binding.Unreadable;
import dev.jetlane.refusal.Refused;
import dev.jetlane.refusal.Refused.Reason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.core.json.JsonFactory;

/** Cuts a body of JSON objects into events, in one pass, and keeps the bytes of each as they were sent. */
public final class JsonEvents {
    public static final int MAX_BODY_BYTES = 32 << 20;
    public static final int MAX_EVENTS = 1_000_000;

    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(TokenStreamFactory.Feature.CHARSET_DETECTION)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Binding.MAX_NESTING)
                    .build())
            .build();

    private final byte[] body;
    private final int start;
    private final JsonParser parser;
    private final @Nullable NamedField keyField;
    private final List<Event> events = new ArrayList<>();

    private JsonEvents(byte[] body, int start, JsonParser parser, @Nullable String keyField) {
        this.body = body;
        this.start = start;
        this.parser = parser;
        this.keyField = keyField == null ? null : NamedField.key(keyField);
    }

    /**
     * Reads one object, JSON Lines or an array of objects.
     *
     * @param keyField the top-level field that holds each event's key, or null for events with no key
     * @throws Refused at the first bad event, naming the line on which it starts
     */
    public static List<Event> read(byte[] body, @Nullable String keyField) {
        int marked = BYTE_ORDER_MARK.length;
        int start = body.length >= marked && Arrays.equals(body, 0, marked, BYTE_ORDER_MARK, 0, marked) ? marked : 0;
        try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), body, start, body.length - start)) {
            return new JsonEvents(body, start, parser, keyField).readAll();
        }
    }

    private List<Event> readAll() {
        try {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token == JsonToken.START_ARRAY) {
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        readEvent();
                    }
                } else {
                    readEvent();
                }
            }
        } catch (StreamReadException e) {
            throw refusal(parser.currentLocation(), Reason.INVALID, "Not valid JSON: " + e.getOriginalMessage());
        } catch (StreamConstraintsException e) {
            throw refusal(parser.currentLocation(), Reason.INVALID, e.getOriginalMessage());
        }
        if (events.isEmpty()) {
            throw Refused.invalid("The body holds no event; send a JSON object or JSON Lines");
        }
        return events;
    }

    private void readEvent() {
        TokenStreamLocation from = parser.currentTokenLocation();
        if (!parser.isExpectedStartObjectToken()) {
            throw refusal(from, Reason.INVALID, "An event must be a JSON object");
        }
        if (events.size() == MAX_EVENTS) {
            throw refusal(from, Reason.TOO_LARGE, "A body may hold %d events".formatted(MAX_EVENTS));
        }
        try {
            String key = null;
            if (keyField == null) {
                parser.skipChildren();
            } else {
                key = keyField.readFrom(parser);
            }
            int end = (int) parser.currentLocation().getByteOffset();
            events.add(new Event(key, Arrays.copyOfRange(body, start + (int) from.getByteOffset(), start + end)));
        } catch (StreamReadException e) {
            // A line that was cut short is noticed only on the next one, so the event's own line is the one to name.
            throw refusal(from, Reason.INVALID, "Not valid JSON: " + e.getOriginalMessage());
        } catch (Unreadable e) {
            throw refusal(from, Reason.INVALID, e.reason());
        } catch (Refused e) {
            throw refusal(from, e.reason(), String.valueOf(e.getMessage()));
        }
    }

    private static Refused refusal(TokenStreamLocation at, Reason reason, String cause) {
        return new Refused(reason, "Line %d: %s. Nothing was published.".formatted(at.getLineNr(), cause));
    }
}
