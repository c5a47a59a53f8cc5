package dev.jetlane.cli.consume;

import dev.jetlane.cli.client.GatewayClient;
import dev.jetlane.cli.client.GatewayError;
import dev.jetlane.cli.terminal.Terminal;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** One consumer of a subscription. It leaves on Ctrl-C too, so that the next one need not wait for its lease to end. */
final class SubscriptionSource implements RecordSource {
    private final GatewayClient client;
    private final String path;
    private final String id = "consume-" + UUID.randomUUID().toString().substring(0, 8);
    /** Held from receiving to acknowledging, so that leaving does not cause printed records to come again. */
    private final Semaphore turn = new Semaphore(1, true);

    private final AtomicBoolean left = new AtomicBoolean();

    private SubscriptionSource(GatewayClient client, String path) {
        this.client = client;
        this.path = path;
    }

    static RecordSource join(
            GatewayClient client, String topic, String name, @Nullable String mode, @Nullable String from) {
        var source = new SubscriptionSource(client, RecordSource.subscriptionPath(topic, name));
        client.put(
                source.path,
                GatewayClient.JSON.createObjectNode().put("mode", mode).put("from", from));
        Runtime.getRuntime().addShutdownHook(new Thread(source::leaveBetweenBatches));
        return source;
    }

    @Override
    public JsonNode next(int max) {
        turn.acquireUninterruptibly();
        try {
            return client.post(path + "/receive?values=text&wait=1&consumer=" + id + "&max=" + max, null);
        } catch (RuntimeException e) {
            turn.release();
            throw e;
        }
    }

    @Override
    public JsonNode printed(JsonNode records) {
        List<String> ids = records.valueStream()
                .map(record -> record.path("id").asString())
                .toList();
        JsonNode answer = ids.isEmpty() ? MissingNode.getInstance() : client.post(path + "/ack", Map.of("ids", ids));
        turn.release();
        return answer;
    }

    @SuppressWarnings("ReturnValueIgnored") // Where the output is blocked, it leaves without its turn.
    private void leaveBetweenBatches() {
        try {
            if (!left.get()) {
                turn.tryAcquire(3, TimeUnit.SECONDS);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        close();
    }

    @Override
    public void close() {
        try {
            if (left.compareAndSet(false, true)) {
                client.delete(path + "/consumers/" + id);
            }
        } catch (GatewayError error) {
            Terminal.note("Could not leave the subscription, which will notice by itself: " + error.getMessage());
        }
    }
}
