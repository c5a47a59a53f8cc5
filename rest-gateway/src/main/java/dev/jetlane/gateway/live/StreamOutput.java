package dev.jetlane.gateway.live;

import java.io.IOException;

/** The connection under an {@link EventStream}. Nothing here blocks. One thread at a time writes, and any may end it. */
interface StreamOutput {
    /** From now on, tells when it can take more, and when the reader has gone. */
    void start(Runnable ready, Runnable gone);

    /** Whether all that was written has left. */
    boolean isReady() throws IOException;

    void write(byte[] bytes) throws IOException;

    void end();
}
