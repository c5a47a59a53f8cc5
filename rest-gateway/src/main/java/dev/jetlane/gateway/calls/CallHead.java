package dev.jetlane.gateway.calls;

import dev.jetlane.gateway.tokens.Bearer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/**
 * A call's query and headers, parted into what the handler sees, which holds no credential, and what the gateway acts on.
 *
 * @param live whether the caller asks for an event stream
 */
record CallHead(
        String query,
        List<String> headers,
        @Nullable Bearer bearer,
        @Nullable String version,
        @Nullable String stickyKey,
        @Nullable String after,
        boolean live) {

    static final String VERSION = "Jetlane-Version";

    private static final String STICKY_KEY = "Jetlane-Sticky-Key";
    private static final String AFTER = "Jetlane-After";

    static CallHead of(Request request) {
        List<String> headers = new ArrayList<>(2 * request.getHeaders().size());
        String authorization = null;
        String version = null;
        String stickyKey = null;
        String after = null;
        boolean live = false;
        for (HttpField field : request.getHeaders()) {
            HttpHeader known = field.getHeader();
            String value = field.getValue();
            if (known == HttpHeader.AUTHORIZATION) {
                authorization = value;
            } else if (known != HttpHeader.COOKIE && known != HttpHeader.PROXY_AUTHORIZATION) {
                headers.add(field.getName());
                headers.add(value);
            }
            if (known == HttpHeader.ACCEPT) {
                live |= Bearer.isLiveRead(request.getMethod(), value);
            } else if (known == null && !value.isEmpty()) {
                version = field.is(VERSION) ? value : version;
                stickyKey = field.is(STICKY_KEY) ? value : stickyKey;
                if (field.is(AFTER)) {
                    after = after == null ? value : after + "," + value;
                }
            }
        }
        if (live && stickyKey == null) {
            // Or a stream would flicker between the answers of versions that share the traffic.
            stickyKey = Long.toString(ThreadLocalRandom.current().nextLong());
        }
        String query = Objects.requireNonNullElse(request.getHttpURI().getQuery(), "");
        Bearer bearer = Bearer.of(authorization, live ? query : null);
        return new CallHead(live ? Bearer.without(query) : query, headers, bearer, version, stickyKey, after, live);
    }
}
