package dev.jetlane.dispatcher.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.util.List;
import java.util.stream.Stream;

/**
 * One request to a service.
 *
 * @param key empty where there is none
 * @param query as in a URL, still percent-encoded; empty where there is none
 * @param headers names and values in turn
 * @param time when the request was taken, in epoch milliseconds
 */
public record Call(
        String service, Method method, String key, String query, List<String> headers, byte[] body, long time) {
    private static final byte[] NO_BODY = {};

    public enum Method {
        GET,
        POST
    }

    public static Call get(String service, String key) {
        return new Call(service, Method.GET, key, "", List.of(), NO_BODY, System.currentTimeMillis());
    }

    public static Call post(String service, byte[] json) {
        return new Call(service, Method.POST, "", "", List.of(), json, System.currentTimeMillis());
    }

    public Call withQuery(String name, String value) {
        String pair = URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8);
        return new Call(service, method, key, query.isEmpty() ? pair : query + "&" + pair, headers, body, time);
    }

    public Call withHeader(String name, String value) {
        List<String> more =
                Stream.concat(headers.stream(), Stream.of(name, value)).toList();
        return new Call(service, method, key, query, more, body, time);
    }
}
