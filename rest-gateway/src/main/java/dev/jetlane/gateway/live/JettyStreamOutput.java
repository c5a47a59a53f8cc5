package dev.jetlane.gateway.live;

import java.nio.ByteBuffer;
import org.eclipse.jetty.io.EofException;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** The connection of a call to a service, which no servlet has seen. */
final class JettyStreamOutput implements StreamOutput {
    private final Response response;
    private final Callback done;
    private volatile Callback written = Callback.NOOP;
    private volatile boolean ready;
    private boolean ended;

    JettyStreamOutput(Response response, Callback done) {
        EventBuffer.HEADERS.forEach(response.getHeaders()::put);
        this.response = response;
        this.done = done;
    }

    @Override
    public void start(Runnable onReady, Runnable gone) {
        written = Callback.from(
                () -> {
                    ready = true;
                    onReady.run();
                },
                failure -> gone.run());
        written.succeeded();
    }

    @Override
    public boolean isReady() {
        return ready;
    }

    @Override
    public synchronized void write(byte[] bytes) {
        if (!ended) {
            ready = false;
            response.write(false, ByteBuffer.wrap(bytes), written);
        }
    }

    @Override
    public void end() {
        synchronized (this) {
            ended = true;
        }
        if (ready) {
            done.succeeded();
        } else {
            done.failed(new EofException("The reader has not taken what was written"));
        }
    }
}
