package dev.jetlane.gateway.calls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ResumingPoolTest {
    private static final int REQUESTS = 30;

    @Test
    @Timeout(60)
    @SuppressWarnings("FutureReturnValueIgnored") // A write that fails shows as a missing reply.
    void replyingThreadReadsTheConnectionsNextRequest() throws Exception {
        ScheduledExecutorService replier =
                Executors.newSingleThreadScheduledExecutor(task -> new Thread(task, "replier"));
        List<String> readers = new CopyOnWriteArrayList<>();
        var server = new Server(new ResumingPool());
        var connector = new ServerConnector(server);
        connector.setHost("127.0.0.1");
        server.addConnector(connector);
        server.setHandler(new Handler.Abstract.NonBlocking() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) {
                readers.add(Thread.currentThread().getName());
                replier.schedule(
                        () -> new Responder(request, response, callback).refuse(404, "No"), 5, TimeUnit.MILLISECONDS);
                return true;
            }
        });
        server.start();
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), connector.getLocalPort())) {
            String get = "GET / HTTP/1.1\r\nHost: test\r\n";
            socket.getOutputStream()
                    .write(((get + "\r\n").repeat(REQUESTS - 1) + get + "Connection: close\r\n\r\n").getBytes(UTF_8));

            String replies = new String(socket.getInputStream().readAllBytes(), UTF_8);

            assertThat(Pattern.compile("HTTP/1.1 404").matcher(replies).results())
                    .hasSize(REQUESTS);
            assertThat(readers).contains("replier");
        } finally {
            server.stop();
            replier.shutdown();
        }
    }
}
