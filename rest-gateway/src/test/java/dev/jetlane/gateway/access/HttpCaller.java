package dev.jetlane.gateway.access;

import static dev.jetlane.gateway.JsonApi.quoted;

import dev.jetlane.gateway.LocalStack.Answer;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.concurrent.CompletableFuture;

/** Calls one port on loopback with one token, or with none. Headers are names and values in turn. */
record HttpCaller(int port, String token) {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    Answer get(String path, String... headers) {
        return call("GET", path, "", headers);
    }

    /** JSON is given with single quotes. */
    Answer call(String method, String path, String body, String... headers) {
        return callAsync(method, path, body, headers).join();
    }

    CompletableFuture<Answer> callAsync(String method, String path, String body, String... headers) {
        return HTTP.sendAsync(request(method, path, body, headers).build(), BodyHandlers.ofString())
                .thenApply(response -> new Answer(response.statusCode(), response.body(), response.headers()));
    }

    EventReader follow(String path, String... headers) {
        HttpRequest request = request("GET", path, "", headers)
                .header("Accept", "text/event-stream")
                .build();
        return new EventReader(
                HTTP.sendAsync(request, BodyHandlers.ofInputStream()).join());
    }

    private HttpRequest.Builder request(String method, String path, String body, String... headers) {
        var request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                .method(method, BodyPublishers.ofString(quoted(body)));
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        return headers.length == 0 ? request : request.headers(headers);
    }
}
