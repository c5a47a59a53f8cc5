package dev.jetlane.dispatcher.client;

import static java.util.Objects.requireNonNull;

import dev.jetlane.dispatcher.directory.DeployedVersion;
import dev.jetlane.routing.Weights;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One service as a dispatcher routes it. Immutable. */
final class ServiceRoute {
    final Weights weights;
    final boolean tokenRequired;
    final List<String> views;

    private final Map<String, Channel> channels;
    private final List<Channel> weighted;

    /** The channels are by version, and include one for each version with weight. */
    ServiceRoute(Weights weights, Map<String, Channel> channels) {
        this.weights = weights;
        this.channels = Map.copyOf(channels);
        weighted = weights.weighted().stream()
                .map(version -> requireNonNull(channels.get(version)))
                .toList();
        tokenRequired = deployed(weighted).anyMatch(DeployedVersion::tokenRequired);
        views = deployed(weighted)
                .flatMap(version -> version.views().stream())
                .distinct()
                .toList();
    }

    static Stream<DeployedVersion> deployed(Collection<Channel> channels) {
        return channels.stream()
                .flatMap(channel -> channel instanceof BatchChannel batch ? Stream.of(batch.deployed) : Stream.empty());
    }

    List<Channel> weighted() {
        return weighted;
    }

    @Nullable
    Channel version(String version) {
        return channels.get(version);
    }

    /** The share of a version that has not yet answered a probe goes to one that has, if there is one. */
    Channel pick(@Nullable String stickyKey) {
        if (weighted.size() == 1) {
            return weighted.get(0);
        }
        String version = stickyKey == null
                ? weights.pick(ThreadLocalRandom.current().nextDouble())
                : weights.pickSticky(stickyKey);
        Channel picked = requireNonNull(channels.get(version));
        if (picked.isProven() || stickyKey != null) {
            return picked;
        }
        return weighted.stream().filter(Channel::isProven).findFirst().orElse(picked);
    }
}
