package dev.jetlane.gateway.webhooks;

import static dev.jetlane.gateway.JsonApi.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpHeaders;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A webhook's receiver on loopback, which keeps every request. */
final class Receiver implements AutoCloseable {
    private final List<Delivery> deliveries = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;
    private volatile Behaviour behaviour = (delivery, exchange) -> reply(exchange, 204, "");

    record Delivery(String path, HttpHeaders headers, String body, long nanos) {
        String header(String name) {
            return headers.firstValue(name).orElse(null);
        }

        int attempt() {
            return Integer.parseInt(header("jetlane-attempt"));
        }

        /** By the Standard Webhooks project's own library. */
        boolean isSignedWith(String secret) throws Exception {
            try {
                new Webhook(secret).verify(body, headers);
                return true;
            } catch (WebhookVerificationException wrong) {
                return false;
            }
        }
    }

    interface Behaviour {
        void answer(Delivery delivery, HttpExchange exchange) throws IOException, InterruptedException;
    }

    /** Port 0 is any that is free. */
    Receiver(int port) {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    static void reply(HttpExchange exchange, int status, String body) throws IOException {
        exchange.sendResponseHeaders(status, body.isEmpty() ? -1 : 0);
        if (!body.isEmpty()) {
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }

    /** Until the receiver is closed. */
    static void hang() throws InterruptedException {
        new CountDownLatch(1).await();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            var delivery = new Delivery(
                    exchange.getRequestURI().toString(),
                    HttpHeaders.of(exchange.getRequestHeaders(), (name, value) -> true),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8),
                    System.nanoTime());
            Behaviour now = behaviour;
            deliveries.add(delivery);
            now.answer(delivery, exchange);
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    void behave(Behaviour next) {
        behaviour = next;
    }

    void answer(int status, String body) {
        behave((delivery, exchange) -> reply(exchange, status, body));
    }

    int port() {
        return server.getAddress().getPort();
    }

    String url() {
        return "http://127.0.0.1:" + port() + "/in";
    }

    List<Delivery> deliveries() {
        return List.copyOf(deliveries);
    }

    /** All requests so far, once there are this many. */
    List<Delivery> await(int count) {
        eventually(() -> assertThat(deliveries.size()).isGreaterThanOrEqualTo(count));
        return deliveries();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }
}
