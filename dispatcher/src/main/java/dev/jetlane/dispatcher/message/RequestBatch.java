package dev.jetlane.dispatcher.message;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * The calls that were waiting at one moment, as one entry of a request map. A batch with none is a probe, which asks
 * the job which batches of the same reply key it is still working on.
 *
 * @param replyKey where in the response map the answers go
 * @param claimKey where not empty, the batch holds a call that must not run twice. It then belongs to whoever removes
 *     this key from the request map: the job to run it, or the gateway to send it again.
 * @param timeLeft after which nobody waits for any of the calls
 */
public record RequestBatch(long id, String replyKey, String claimKey, Duration timeLeft, List<Item> items) {
    private static final List<Call.Method> METHODS = List.of(Call.Method.values());

    /** A call. What the handler publishes for a shadow copy is discarded. */
    public record Item(Call call, boolean copy) {}

    public static RequestBatch probe(long id, String replyKey) {
        return new RequestBatch(id, replyKey, "", Duration.ZERO, List.of());
    }

    public boolean isProbe() {
        return items.isEmpty();
    }

    public byte[] encode() {
        BatchCodec wire = BatchCodec.writing(128 + 96 * items.size());
        wire.putLong(id)
                .putText(replyKey)
                .putText(claimKey)
                .putLong(timeLeft.toNanos())
                .putInt(items.size());
        for (Item item : items) {
            Call call = item.call();
            wire.putFlag(item.copy()).putInt(METHODS.indexOf(call.method()));
            wire.putText(call.key()).putText(call.query()).putTexts(call.headers());
            wire.putBytes(call.body()).putLong(call.time());
            wire.putText(call.caller().name()).putText(call.caller().claims()).putText(call.id());
        }
        return wire.finish();
    }

    public static RequestBatch decode(String service, byte[] bytes) {
        BatchCodec wire = BatchCodec.reading(bytes);
        long id = wire.getLong();
        String replyKey = wire.getText();
        String claimKey = wire.getText();
        Duration timeLeft = Duration.ofNanos(wire.getLong());
        List<Item> items = new ArrayList<>();
        for (int left = wire.getInt(); left > 0; left--) {
            boolean copy = wire.getFlag();
            Call.Method method = METHODS.get(wire.getInt());
            String key = wire.getText();
            String query = wire.getText();
            List<String> headers = wire.getTexts();
            byte[] body = wire.getBytes();
            long time = wire.getLong();
            var caller = new Identity(wire.getText(), wire.getText());
            items.add(
                    new Item(new Call(service, method, key, query, headers, body, time, caller, wire.getText()), copy));
        }
        return new RequestBatch(id, replyKey, claimKey, timeLeft, items);
    }
}
