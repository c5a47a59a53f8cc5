package dev.jetlane.broker;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

/** Hands out free ports below the range for outgoing connections, so that a restarted process finds its port free. */
public final class FreePorts {
    private static final int FIRST = 10_000;
    private static final int COUNT = 10_000;
    private static final AtomicInteger NEXT = new AtomicInteger(new Random().nextInt(COUNT));

    private FreePorts() {}

    public static int take() {
        return take(1);
    }

    /** The first of several free ports in a row. */
    public static int take(int count) {
        for (int attempt = 0; attempt < COUNT; attempt++) {
            int first = FIRST + NEXT.getAndAdd(count) % COUNT;
            if (IntStream.range(first, first + count).allMatch(FreePorts::isFree)) {
                return first;
            }
        }
        throw new IllegalStateException("No %d free ports from %d on".formatted(count, FIRST));
    }

    private static boolean isFree(int port) {
        try (var socket = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return socket.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
