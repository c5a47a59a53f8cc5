package dev.jetlane.gateway.http;

import dev.jetlane.cluster.jars.JarContents;
import dev.jetlane.cluster.member.ClusterFailures;
import dev.jetlane.gateway.tokens.TokenRejected;
import dev.jetlane.refusal.Refused;
import dev.jetlane.state.BrokerUnavailable;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.EOFException;
import java.io.IOException;
import java.util.concurrent.CompletionException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.converter.HttpMessageNotReadableException;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.context.request.async.AsyncRequestNotUsableException;
import org.springframework.web.method.annotation.MethodArgumentTypeMismatchException;
import org.springframework.web.multipart.MaxUploadSizeExceededException;
import org.springframework.web.multipart.MultipartException;
import tools.jackson.core.JacksonException;

/** Gives each failure of a controller its status. No stack trace ever reaches a caller. */
@RestControllerAdvice
final class ProblemAdvice {
    private static final Logger LOG = LoggerFactory.getLogger(ProblemAdvice.class);

    private record Problem(int status, @Nullable String detail) {}

    @ExceptionHandler
    void answer(Exception failure, HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (failure instanceof AsyncRequestNotUsableException || failure instanceof EOFException) {
            return;
        }
        Problem problem = problemOf(failure);
        if (problem.status() == 500) {
            LOG.error("{} {} failed", request.getMethod(), request.getRequestURI(), failure);
        }
        if (failure instanceof ErrorResponse known) {
            known.getHeaders().forEach((name, values) -> response.setHeader(name, String.join(", ", values)));
        }
        Problems.write(response, problem.status(), String.valueOf(problem.detail()));
    }

    private static Problem problemOf(Throwable failure) {
        if (failure instanceof Refused refused) {
            return new Problem(statusOf(refused.reason()), refused.getMessage());

        } else if (failure instanceof TokenRejected rejected) {
            return new Problem(rejected.status(), rejected.detail());
        } else if (failure instanceof IllegalArgumentException) {
            return new Problem(400, failure.getMessage());
        } else if (failure instanceof BrokerUnavailable) {
            return new Problem(503, failure.getMessage());
        } else if (failure instanceof KafkaException) {
            return new Problem(
                    failure instanceof AuthorizationException ? 403 : 503,
                    "The broker refused: " + failure.getMessage());
        } else if (ClusterFailures.isPassing(failure)) {
            return new Problem(503, "The cluster does not answer at present; try again");
        } else if (failure instanceof MaxUploadSizeExceededException) {
            return new Problem(413, "The jar is larger than %d MB".formatted(JarContents.MAX_BYTES >> 20));
        } else if (failure instanceof MultipartException) {
            return new Problem(400, "Send multipart/form-data, with the jar as the part 'jar'");
        } else if (failure instanceof MethodArgumentTypeMismatchException mismatch) {
            return new Problem(400, "'%s' cannot be '%s'".formatted(mismatch.getName(), mismatch.getValue()));
        } else if (failure instanceof HttpMessageNotReadableException) {
            return new Problem(
                    400,
                    failure.getCause() instanceof JacksonException cause
                            ? Bodies.explain(cause)
                            : "The body is missing");
        } else if (failure instanceof ErrorResponse known) {
            return new Problem(known.getStatusCode().value(), known.getBody().getDetail());
        } else if (failure instanceof CompletionException && failure.getCause() != null) {
            return problemOf(failure.getCause());
        }
        return new Problem(500, "The gateway failed; its log has the cause");
    }

    private static int statusOf(Refused.Reason reason) {
        return switch (reason) {
            case INVALID -> 400;
            case FORBIDDEN -> 403;
            case NOT_FOUND -> 404;
            case CONFLICT -> 409;
            case TOO_LARGE -> 413;
            case UNAVAILABLE -> 503;
            case TIMED_OUT -> 504;
        };
    }
}
