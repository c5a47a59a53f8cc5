package dev.jetlane.gateway.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.dispatcher.message.Reply;
import dev.jetlane.gateway.http.Problems;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.StringJoiner;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.PreEncodedHttpField;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** Writes the HTTP response to one service call, from any thread and without blocking. */
record Responder(Request request, Response response, Callback callback) {
    private static final HttpField JSON = new PreEncodedHttpField(HttpHeader.CONTENT_TYPE, "application/json");
    private static final HttpField TEXT = new PreEncodedHttpField(HttpHeader.CONTENT_TYPE, "text/plain;charset=utf-8");
    private static final HttpField PROBLEM = new PreEncodedHttpField(HttpHeader.CONTENT_TYPE, Problems.MEDIA_TYPE);

    void refuse(int status, String detail) {
        reply(Reply.failure(status, "", detail));
    }

    void reply(Reply reply) {
        try {
            response.setStatus(reply.status());
            HttpFields.Mutable headers = response.getHeaders();
            if (!reply.version().isEmpty()) {
                headers.add(CallHead.VERSION, reply.version());
            }
            for (int i = 0; i < reply.headers().size(); i += 2) {
                headers.add(reply.headers().get(i), reply.headers().get(i + 1));
            }
            byte[] body = reply.isSuccess() ? answer(reply, headers) : problem(reply, headers);
            ResumingPool.writeAndResume(() -> response.write(true, ByteBuffer.wrap(body), callback));
        } catch (RuntimeException e) {
            callback.failed(e);
        }
    }

    private byte[] answer(Reply reply, HttpFields.Mutable headers) {
        if (reply.json()) {
            headers.add(JSON);
        } else if (reply.body().length > 0) {
            headers.add(TEXT).add("X-Content-Type-Options", "nosniff");
        }
        String next = reply.next();
        if (next != null) {
            headers.add(HttpHeader.LINK, "<" + pageAfter(next) + ">; rel=\"next\"");
        }
        return reply.body();
    }

    private byte[] problem(Reply reply, HttpFields.Mutable headers) {
        headers.add(PROBLEM);
        if (reply.status() == 401) {
            headers.add(HttpHeader.WWW_AUTHENTICATE, "Bearer");
        } else if (reply.status() == 503) {
            headers.add(HttpHeader.RETRY_AFTER, "1");
        }
        return Problems.body(reply.status(), reply.text());
    }

    /** This request's own address, with {@code after} replaced. */
    private String pageAfter(String key) {
        var address = new StringJoiner("&", request.getHttpURI().getPath() + "?", "");
        for (String pair :
                Objects.requireNonNullElse(request.getHttpURI().getQuery(), "").split("&")) {
            if (!pair.isEmpty() && !pair.split("=", 2)[0].equals("after")) {
                address.add(pair);
            }
        }
        return address.add("after=" + URLEncoder.encode(key, UTF_8)).toString().replace(">", "%3E");
    }
}
