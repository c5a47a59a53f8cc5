package dev.jetlane.binding;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.ValueInstantiationException;

/** Words Jackson's failures for whoever sent the JSON. */
final class Reasons {
    private Reasons() {}

    static String of(JacksonException failure) {
        boolean syntax = failure instanceof StreamReadException && !(failure instanceof InputCoercionException);
        if (syntax || failure instanceof StreamConstraintsException) {
            return "Not valid JSON: " + failure.getOriginalMessage();
        }
        var fields = new ArrayList<>(failure.getPath().stream()
                .map(JacksonException.Reference::getPropertyName)
                .filter(Objects::nonNull)
                .toList());
        String cause = causeOf(failure, fields);
        if (!fields.isEmpty()
                && cause.equals(
                        Unreadable.missing(fields.get(fields.size() - 1)).reason())) {
            fields.remove(fields.size() - 1);
        }
        return fields.stream()
                        .map(field -> "Field '%s': ".formatted(Unreadable.shown(field)))
                        .collect(Collectors.joining())
                + cause;
    }

    private static String causeOf(JacksonException failure, List<String> fields) {
        Throwable cause = failure.getCause();
        if (cause != null && (cause instanceof Unreadable || failure instanceof ValueInstantiationException)) {
            return thrownBy(cause);
        }
        // Jackson's remarks on its own settings mean nothing to the sender.
        String message = failure.getOriginalMessage()
                .replaceAll("(?s):? \\(?(not allowed when|but could if|disable) `?(coercion|Deserializ).*", "");
        return failure instanceof MismatchedInputException && fields.isEmpty()
                ? "Not the expected JSON: " + message
                : message;
    }

    /** An application's constructor refuses a value by throwing. */
    static String thrownBy(Throwable refusal) {
        return Objects.requireNonNullElseGet(refusal.getMessage(), refusal::toString);
    }
}
