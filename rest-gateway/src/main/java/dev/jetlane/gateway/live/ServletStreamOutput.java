package dev.jetlane.gateway.live;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The connection of a request that came through a controller. */
final class ServletStreamOutput implements StreamOutput {
    private static final Logger LOG = LoggerFactory.getLogger(ServletStreamOutput.class);

    private final AsyncContext exchange;
    private final ServletOutputStream out;
    private volatile boolean writable;
    private boolean unflushed;

    ServletStreamOutput(HttpServletRequest request, HttpServletResponse response) throws IOException {
        EventBuffer.HEADERS.forEach(response::setHeader);
        out = response.getOutputStream();
        exchange = request.startAsync();
        exchange.setTimeout(0);
    }

    @Override
    public void start(Runnable ready, Runnable gone) {
        out.setWriteListener(new WriteListener() {
            @Override
            public void onWritePossible() {
                writable = true;
                ready.run();
            }

            @Override
            public void onError(Throwable failure) {
                gone.run();
            }
        });
    }

    @Override
    public boolean isReady() throws IOException {
        if (!writable || !out.isReady()) {
            return false;
        } else if (unflushed) {
            unflushed = false;
            out.flush();
            return out.isReady();
        }
        return true;
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        out.write(bytes);
        unflushed = true;
    }

    @Override
    public void end() {
        try {
            exchange.complete();
        } catch (IllegalStateException e) {
            LOG.debug("The server had already ended the stream", e);
        }
    }
}
