package dev.jetlane.cli.server;

import dev.jetlane.cli.terminal.Failure;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;

/** Finds a taken port before anything starts, when the message can still name the option to change. */
final class Ports {
    static final String LOOPBACK = "127.0.0.1";

    private Ports() {}

    static void requireFree(String bind, int port, String option) {
        if (port < 1 || port > 65_535) {
            throw new Failure("%d is not a port; give %s a number from 1 to 65535".formatted(port, option));
        }
        InetAddress address = resolve(bind);
        if (!canListen(address, 0)) {
            throw new Failure("%s is not an address of this machine; change --bind".formatted(bind));
        }
        if (!canListen(address, port)) {
            throw new Failure("Port %d on %s is %s; choose another with %s"
                    .formatted(port, bind, port < 1024 ? "taken, or needs more rights" : "already in use", option));
        }
    }

    static InetAddress resolve(String bind) {
        try {
            return InetAddress.getByName(bind);
        } catch (UnknownHostException e) {
            throw new Failure("%s is not an address or a known host name; change --bind".formatted(bind), e);
        }
    }

    /** How this machine reaches what listens there. */
    static String hostAndPort(String bind, int port) {
        String host = resolve(bind).isAnyLocalAddress() ? LOOPBACK : bind;
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    private static boolean canListen(InetAddress address, int port) {
        try (var socket = new ServerSocket(port, 1, address)) {
            return socket.isBound();
        } catch (IOException refused) {
            return false;
        }
    }
}
