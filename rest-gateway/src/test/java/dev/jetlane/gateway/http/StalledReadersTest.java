package dev.jetlane.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.Callback;
import org.junit.jupiter.api.Test;

class StalledReadersTest {
    private static final int READERS = 150;
    private static final int TOLERATED = 64;
    private static final byte[] ANSWER = new byte[900_000];

    @Test
    void ofManyThatDoNotReadOnlyAFewAreWaitedFor() throws Exception {
        var dropped = new AtomicInteger();
        var server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        server.setHandler(new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) {
                response.write(true, ByteBuffer.wrap(ANSWER), Callback.from(callback::succeeded, failure -> {
                    dropped.incrementAndGet();
                    callback.failed(failure);
                }));
                return true;
            }
        });
        server.addBean(new StalledReaders(server));
        server.start();
        var readers = new ArrayList<Socket>();
        try {
            while (readers.size() < READERS) {
                var reader = new Socket();
                readers.add(reader);
                reader.setReceiveBufferSize(4096);
                reader.connect(new InetSocketAddress(
                        InetAddress.getLoopbackAddress(), server.getURI().getPort()));
                reader.getOutputStream().write("GET / HTTP/1.1\r\nHost: localhost\r\n\r\n".getBytes(UTF_8));
            }
            await().atMost(Duration.ofSeconds(25)).until(() -> dropped.get() >= READERS - TOLERATED);

            assertThat(dropped).hasValue(READERS - TOLERATED);
            assertThat(readers).filteredOn(StalledReadersTest::getsItsAnswer).hasSize(TOLERATED);
        } finally {
            for (Socket reader : readers) {
                reader.close();
            }
            server.stop();
        }
    }

    private static boolean getsItsAnswer(Socket reader) {
        try {
            return reader.getInputStream().readNBytes(ANSWER.length).length == ANSWER.length;
        } catch (IOException reset) {
            return false;
        }
    }
}
