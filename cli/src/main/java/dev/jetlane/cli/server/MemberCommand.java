package dev.jetlane.cli.server;

import dev.jetlane.cli.terminal.Failure;
import dev.jetlane.cli.terminal.Terminal;
import dev.jetlane.cluster.ClusterMember;
import dev.jetlane.cluster.Installation;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "member", description = "Run one member of the cluster.")
final class MemberCommand implements Runnable {
    static final String READY = "Member is ready";

    @Mixin
    KafkaOptions kafka = new KafkaOptions();

    @Mixin
    DataOptions data = new DataOptions();

    @Option(
            names = "--cluster-port",
            paramLabel = "PORT",
            description = "This member's port; keep it private (JETLANE_CLUSTER_PORT; default: 5701).")
    int port = 5701;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "The one address or host name to listen on (JETLANE_BIND; default: 127.0.0.1).")
    String bind = Ports.LOOPBACK;

    @Option(
            names = "--cluster",
            split = ",",
            paramLabel = "HOST[:PORT]",
            description = "The members to join (JETLANE_CLUSTER; default: none but itself).")
    List<String> members = List.of();

    /** Set by {@code up}, which holds the other end of standard input. */
    @Option(names = "--child", hidden = true)
    boolean child;

    @Override
    public void run() {
        if (child) {
            followParent();
        }
        Lifetime.runUntil(child ? List.of("TERM") : List.of("TERM", "INT", "HUP"), lifetime -> {
            InetAddress address = Ports.resolve(bind);
            if (address.isAnyLocalAddress()) {
                throw new Failure(
                        "A member listens on one private address, by which the others reach it; change --bind");
            }
            Ports.requireFree(bind, port, "--cluster-port");
            String self = Ports.hostAndPort(bind, port);
            Installation installation = kafka.installation(data.folder(), members.isEmpty() ? List.of(self) : members);
            lifetime.open("member", () -> ClusterMember.start(installation, address.getHostAddress(), port))
                    .get();
            Terminal.line(READY + " at " + self);
        });
    }

    /** The terminal signals the whole process group, but the parent must stop its gateway before its members. */
    private static void followParent() {
        Signals.on("INT", () -> {});
        Signals.on("HUP", () -> {});
        Lifetime.daemon("jetlane-parent", () -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
            } catch (IOException e) {
                Terminal.report(e);
            }
            Runtime.getRuntime().halt(1);
        });
    }
}
