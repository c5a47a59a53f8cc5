package dev.jetlane.dispatcher.client;

import static java.util.Objects.requireNonNull;

import dev.jetlane.dispatcher.VersionId;
import dev.jetlane.dispatcher.directory.DeployedVersion;
import dev.jetlane.dispatcher.directory.Directory;
import dev.jetlane.routing.Weights;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Holds the current {@link ServiceRoute} of each service, and opens and retires the channels under them. */
final class ChannelTable {
    /** The route of a service that has none: everything goes to {@code <service>_request}. */
    private static final String UNROUTED = "unrouted";

    private final MapTransport transport;
    private final Map<VersionId, Channel> open = new HashMap<>();
    private final List<Channel> live = new CopyOnWriteArrayList<>();
    private volatile Map<String, ServiceRoute> targets = Map.of();
    private volatile long revision = -1;

    ChannelTable(MapTransport transport) {
        this.transport = transport;
    }

    @Nullable
    ServiceRoute target(String service) {
        return targets.get(service);
    }

    Collection<ServiceRoute> targets() {
        return targets.values();
    }

    /** The revision of the directory in use, or -1 before the first. */
    long revision() {
        return revision;
    }

    /** The open channels, and retired ones that still have calls in flight. */
    List<Channel> live() {
        return live;
    }

    /** Routes by the directory from now on, and sends the unrouted services to their plain pipelines. Blocks. */
    void follow(Directory directory, Set<String> unrouted) {
        // First, since destroying a response map ends its listeners: a service that comes back needs a new one.
        transport.listenOnlyTo(live.stream()
                .filter(channel -> !channel.isDrained())
                .map(channel -> channel.id.responseMap())
                .collect(Collectors.toSet()));
        Map<VersionId, Channel> wanted = new HashMap<>();
        Map<String, Map<String, Channel>> byService = new HashMap<>();
        for (DeployedVersion version : directory.versions()) {
            boolean same = open.get(version.id()) instanceof BatchChannel held && held.deployed.equals(version);
            wanted.put(
                    version.id(),
                    same
                            ? requireNonNull(open.get(version.id()))
                            : open(version.id(), () -> new BatchChannel(version, transport)));
        }
        directory
                .routes()
                .services()
                .forEach((service, weights) -> weights.weighted()
                        .forEach(version -> wanted.computeIfAbsent(new VersionId(service, version), this::plain)));
        wanted.forEach((id, channel) -> byService
                .computeIfAbsent(id.service(), service -> new HashMap<>())
                .put(id.version(), channel));

        Map<String, ServiceRoute> next = new HashMap<>();
        directory
                .routes()
                .services()
                .forEach((service, weights) ->
                        next.put(service, new ServiceRoute(weights, requireNonNull(byService.get(service)))));
        for (String service : unrouted) {
            next.computeIfAbsent(service, name -> {
                Channel channel = wanted.computeIfAbsent(new VersionId(name, ""), this::plain);
                return new ServiceRoute(Weights.only(UNROUTED), Map.of(UNROUTED, channel));
            });
        }
        targets = next;
        live.stream().filter(channel -> wanted.get(channel.id) != channel).forEach(Channel::retire);
        open.clear();
        open.putAll(wanted);
        revision = directory.revision();
    }

    /** Refuses new calls; those in flight go on. */
    void retireAll() {
        targets = Map.of();
        live.forEach(Channel::retire);
    }

    /** Ticks each channel, and closes those that are drained. Returns whether there were any of those. */
    boolean tick(long now) {
        boolean closed = false;
        for (Channel channel : List.copyOf(live)) {
            if (channel.isDrained()) {
                live.remove(channel);
                channel.close();
                closed = true;
            } else {
                channel.tick(now);
            }
        }
        return closed;
    }

    private Channel plain(VersionId id) {
        return open.get(id) instanceof PlainChannel held ? held : open(id, () -> new PlainChannel(id, transport));
    }

    private Channel open(VersionId id, Supplier<Channel> opening) {
        transport.listen(id.responseMap());
        Channel channel = opening.get();
        open.put(id, channel);
        live.add(channel);
        return channel;
    }
}
