package dev.jetlane.dispatcher.client;

import com.hazelcast.map.IMap;
import dev.jetlane.dispatcher.directory.Deployed;
import dev.jetlane.dispatcher.message.Call;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The way to a version that Jetlane runs: a {@link Lane} to each member. */
final class BatchChannel extends Channel {
    final Deployed deployed;
    final IMap<String, Object> requests;

    private final IMap<String, Object> responses;
    private final Map<Integer, Lane> lanes = new ConcurrentHashMap<>();
    private volatile boolean proven;

    /** Blocks. */
    BatchChannel(Deployed deployed, Link link) {
        super(deployed.id(), link);
        this.deployed = deployed;
        requests = link.hazelcast.getMap(id.requestMap());
        responses = link.hazelcast.getMap(id.responseMap());
    }

    boolean mayRepeat(Call call) {
        return call.method() == Call.Method.GET || deployed.idempotentPost();
    }

    @Override
    boolean isProven() {
        return proven;
    }

    @Override
    boolean isAnswering() {
        long now = System.nanoTime();
        return proven
                && link.placement.leads().stream().map(lanes::get).allMatch(lane -> lane == null || !lane.isLate(now));
    }

    @Override
    void transmit(Exchange exchange) {
        lane(link.placement.leadOf(exchange.call.key())).add(exchange);
    }

    @Override
    void tick(long now) {
        Set<Integer> leads = link.placement.leads();
        boolean allHeard = true;
        for (int lead : leads) {
            allHeard &= lane(lead).isOpen();
        }
        proven |= allHeard;
        lanes.forEach((lead, lane) -> lane.tick(now, leads.contains(lead)));
    }

    @Override
    void close() {
        for (Lane lane : lanes.values()) {
            lane.close();
            Link.discard(requests, lane.key);
            Link.discard(responses, lane.key);
        }
    }

    private Lane lane(int partition) {
        Lane lane = lanes.get(partition);
        return lane != null ? lane : lanes.computeIfAbsent(partition, lead -> new Lane(this, lead));
    }
}
