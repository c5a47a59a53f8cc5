package dev.jetlane.gateway.http;

import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.HttpStatus;
import tools.jackson.databind.json.JsonMapper;

/** Writes errors as {@code application/problem+json}. */
public final class Problems {
    public static final String MEDIA_TYPE = "application/problem+json";

    private record Problem(String title, int status, String detail) {}

    private Problems() {}

    public static byte[] body(int status, String detail) {
        HttpStatus known = HttpStatus.resolve(status);
        return JsonMapper.shared()
                .writeValueAsBytes(new Problem(known == null ? "Error" : known.getReasonPhrase(), status, detail));
    }

    /** Does nothing where part of another answer has been sent already. */
    public static void write(HttpServletResponse response, int status, String detail) throws IOException {
        if (response.isCommitted()) {
            return;
        }
        response.resetBuffer();
        response.setStatus(status);
        response.setContentType(MEDIA_TYPE);
        if (status == 401) {
            response.setHeader("WWW-Authenticate", "Bearer");
        } else if (status == 503) {
            response.setHeader("Retry-After", "1");
        }
        response.getOutputStream().write(body(status, detail));
    }
}
