package dev.jetlane.loadtest.stack;

import java.util.List;

/** Where a process runs: the address that it binds, and the words that go before its command to run it there. */
public record Host(String address, List<String> commandPrefix) {
    public static final Host LOOPBACK = new Host("127.0.0.1", List.of());
}
