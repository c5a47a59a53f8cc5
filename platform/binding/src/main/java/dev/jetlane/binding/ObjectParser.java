package dev.jetlane.binding;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.SerializableString;
import tools.jackson.core.TreeNode;
import tools.jackson.core.sym.PropertyNameMatcher;
import tools.jackson.core.type.ResolvedType;
import tools.jackson.core.type.TypeReference;
import tools.jackson.core.util.JsonParserDelegate;

/**
 * Passes one JSON object on to Jackson, and lets a subclass rename, drop or refuse its own fields as they go by. It
 * counts depth, so every way of moving on goes through {@link #nextToken}.
 */
abstract class ObjectParser extends JsonParserDelegate {
    private int depth = 1;
    private @Nullable String name;

    ObjectParser(JsonParser parser) {
        super(parser);
    }

    /** The name to pass on, or null to drop the field. */
    abstract @Nullable String field(String sent);

    abstract void end();

    /** Whether the parser is at an object's start, or within one whose type id has been read. */
    static boolean isAtObject(JsonParser parser) {
        JsonToken token = parser.currentToken();
        return token == JsonToken.START_OBJECT || token == JsonToken.PROPERTY_NAME || token == JsonToken.END_OBJECT;
    }

    final JsonParser begun() {
        if (!delegate.hasToken(JsonToken.START_OBJECT)) {
            arrive(delegate.currentToken());
        }
        return this;
    }

    @Override
    public final @Nullable JsonToken nextToken() {
        return arrive(delegate.nextToken());
    }

    private @Nullable JsonToken arrive(@Nullable JsonToken first) {
        JsonToken token = first;
        while (depth == 1 && token == JsonToken.PROPERTY_NAME) {
            name = field(delegate.currentName());
            if (name != null) {
                return token;
            }
            delegate.nextToken();
            delegate.skipChildren();
            token = delegate.nextToken();
        }
        if (token != null && token.isStructStart()) {
            depth++;
        } else if (token != null && token.isStructEnd() && --depth == 0) {
            end();
        }
        return token;
    }

    private boolean isAtOwnName() {
        return depth == 1 && delegate.hasToken(JsonToken.PROPERTY_NAME);
    }

    @Override
    public final @Nullable String currentName() {
        return isAtOwnName() ? name : delegate.currentName();
    }

    @Override
    public final @Nullable String getString() {
        return isAtOwnName() ? name : delegate.getString();
    }

    @Override
    public final @Nullable JsonToken nextValue() {
        JsonToken token = nextToken();
        return token == JsonToken.PROPERTY_NAME ? nextToken() : token;
    }

    @Override
    public final @Nullable String nextName() {
        return nextToken() == JsonToken.PROPERTY_NAME ? currentName() : null;
    }

    @Override
    public final boolean nextName(SerializableString expected) {
        return expected.getValue().equals(nextName());
    }

    @Override
    public final int nextNameMatch(PropertyNameMatcher matcher) {
        nextToken();
        return currentNameMatch(matcher);
    }

    @Override
    public final int currentNameMatch(PropertyNameMatcher matcher) {
        return isAtOwnName() ? matcher.matchName(name) : delegate.currentNameMatch(matcher);
    }

    @Override
    public final JsonParser skipChildren() {
        JsonToken token = delegate.currentToken();
        if (token != null && token.isStructStart()) {
            delegate.skipChildren();
            depth--;
        }
        return this;
    }

    @Override
    public final <T> T readValueAs(Class<T> type) {
        return objectReadContext().readValue(this, type);
    }

    @Override
    public final <T> T readValueAs(TypeReference<T> type) {
        return objectReadContext().readValue(this, type);
    }

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals") // Jackson's signature.
    public final <T> T readValueAs(ResolvedType type) {
        return objectReadContext().readValue(this, type);
    }

    @Override
    @SuppressWarnings("TypeParameterUnusedInFormals") // Jackson's signature.
    public final <T extends TreeNode> T readValueAsTree() {
        return objectReadContext().readTree(this);
    }
}
