package dev.jetlane.dispatcher.client;

import com.hazelcast.map.IMap;
import dev.jetlane.dispatcher.directory.DeployedVersion;
import dev.jetlane.dispatcher.message.Call;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The way to a version that Jetlane runs: a {@link BatchSender} to each member. */
final class BatchChannel extends Channel {
    final DeployedVersion deployed;
    final IMap<String, Object> requests;

    private final IMap<String, Object> responses;
    private final Map<Integer, BatchSender> senders = new ConcurrentHashMap<>();
    private volatile boolean proven;

    /** Blocks. */
    BatchChannel(DeployedVersion deployed, MapTransport transport) {
        super(deployed.id(), transport);
        this.deployed = deployed;
        requests = transport.hazelcast.getMap(id.requestMap());
        responses = transport.hazelcast.getMap(id.responseMap());
    }

    boolean mayRepeat(Call call) {
        return call.method() != Call.Method.POST || deployed.idempotentPost();
    }

    @Override
    boolean isProven() {
        return proven;
    }

    @Override
    boolean isAnswering() {
        long now = System.nanoTime();
        return proven
                && transport.placement.leads().stream()
                        .map(senders::get)
                        .allMatch(sender -> sender == null || !sender.isLate(now));
    }

    @Override
    void transmit(Exchange exchange) {
        sender(transport.placement.leadOf(exchange.call.key())).add(exchange);
    }

    @Override
    void tick(long now) {
        Set<Integer> leads = transport.placement.leads();
        boolean allHeard = true;
        for (int lead : leads) {
            allHeard &= sender(lead).isOpen();
        }
        proven |= allHeard;
        senders.forEach((lead, sender) -> sender.tick(now, leads.contains(lead)));
    }

    @Override
    void close() {
        for (BatchSender sender : senders.values()) {
            sender.close();
            MapTransport.discard(requests, sender.key);
            MapTransport.discard(responses, sender.key);
        }
    }

    private BatchSender sender(int partition) {
        BatchSender sender = senders.get(partition);
        return sender != null ? sender : senders.computeIfAbsent(partition, lead -> new BatchSender(this, lead));
    }
}
