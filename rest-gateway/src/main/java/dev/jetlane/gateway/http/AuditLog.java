package dev.jetlane.gateway.http;

import dev.jetlane.gateway.tokens.Bearer;
import dev.jetlane.gateway.tokens.Grant;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.web.servlet.HandlerInterceptor;

/** Logs who made each admin call that could change something, and how it ended. Bodies are left out, as they can hold secrets. */
public final class AuditLog implements HandlerInterceptor {
    private static final Logger LOG = LoggerFactory.getLogger(AuditLog.class);
    private static final Set<String> READS = Set.of("GET", "HEAD", "OPTIONS");
    private static final String NOTE = "jetlane.audit-note";
    private static final int MAX_CHARS = 2000;

    AuditLog() {}

    /** Adds to the line what the call did, where its path does not say. Call it once that is done. */
    public static void note(HttpServletRequest request, String what) {
        request.setAttribute(NOTE, what);
    }

    @Override
    public void afterCompletion(
            HttpServletRequest request, HttpServletResponse response, Object handler, @Nullable Exception failure) {
        if (READS.contains(request.getMethod()) || TokenGate.neededBy(handler) != Access.ADMIN) {
            return;
        }
        Grant grant = TokenGate.grantOf(request);
        String query = request.getQueryString();
        LOG.info(
                "{}{} at {}: {} {} gave {}{}",
                grant.name(),
                grant.kind() == Grant.Kind.SESSION ? " (console)" : "",
                request.getRemoteAddr(),
                request.getMethod(),
                oneLine(request.getRequestURI() + (query == null ? "" : "?" + Bearer.without(query))),
                failure == null ? response.getStatus() : 500,
                request.getAttribute(NOTE) instanceof String note ? ": " + oneLine(note) : "");
    }

    private static String oneLine(String text) {
        String line = text.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}]", "?");
        return line.length() > MAX_CHARS ? line.substring(0, MAX_CHARS) + "…" : line;
    }
}
