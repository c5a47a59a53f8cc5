package dev.jetlane.gateway.calls;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.util.BufferUtil;

/** Collects one request's body without blocking, within a limit of its own and one for all bodies that are arriving. */
final class BodyReader implements Runnable {
    static final int MAX_BYTES = 1 << 20;

    private static final long MAX_ARRIVING_BYTES = 64L * MAX_BYTES;

    /** A client that is cut off while it still sends sees a broken pipe and not the refusal, so this much is read on. */
    private static final long MAX_DISCARDED_BYTES = 32L * MAX_BYTES;

    private final Request request;
    private final AtomicLong arrivingBytes;
    private final Responder responder;
    private final Consumer<byte[]> whenRead;
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
    private long length;

    BodyReader(Request request, AtomicLong arrivingBytes, Responder responder, Consumer<byte[]> whenRead) {
        this.request = request;
        this.arrivingBytes = arrivingBytes;
        this.responder = responder;
        this.whenRead = whenRead;
    }

    void start() {
        boolean asksFirst = request.getHeaders().contains(HttpHeader.EXPECT);
        if (request.getLength() > (asksFirst ? MAX_BYTES : MAX_DISCARDED_BYTES)) {
            refuseAsTooLarge();
        } else {
            run();
        }
    }

    @Override
    public void run() {
        for (Content.Chunk chunk = request.read(); chunk != null; chunk = request.read()) {
            if (Content.Chunk.isFailure(chunk)) {
                arrivingBytes.addAndGet(-kept.size());
                responder.refuse(400, "The body did not arrive whole");
                return;
            }
            keep(chunk.getByteBuffer());
            chunk.release();
            if (chunk.isLast() || length > MAX_DISCARDED_BYTES) {
                finish();
                return;
            }
        }
        request.demand(this);
    }

    private void keep(ByteBuffer part) {
        boolean whole = length == kept.size();
        length += part.remaining();
        if (whole && length <= MAX_BYTES && arrivingBytes.get() < MAX_ARRIVING_BYTES) {
            arrivingBytes.addAndGet(part.remaining());
            kept.writeBytes(BufferUtil.toArray(part));
        }
    }

    private void finish() {
        arrivingBytes.addAndGet(-kept.size());
        if (length > MAX_BYTES) {
            refuseAsTooLarge();
        } else if (length > kept.size()) {
            responder.refuse(503, "The gateway is overloaded");
        } else {
            whenRead.accept(kept.toByteArray());
        }
    }

    private void refuseAsTooLarge() {
        responder.refuse(413, "The body is longer than the limit of %,d bytes".formatted(MAX_BYTES));
    }
}
