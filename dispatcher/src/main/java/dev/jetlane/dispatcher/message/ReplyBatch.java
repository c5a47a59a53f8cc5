package dev.jetlane.dispatcher.message;

import java.util.ArrayList;
import java.util.List;

/**
 * Some or all of the replies to one {@link RequestBatch}, as one entry of a response map.
 *
 * @param working in the answer to a probe, the batches that the job has and has not finished
 */
public record ReplyBatch(long id, boolean probe, List<Long> working, List<Item> items) {
    /**
     * The reply to the call at an index of the request batch.
     *
     * @param shed the job was too busy to run the call
     */
    public record Item(int index, Reply reply, boolean shed) {}

    public static ReplyBatch of(long id, List<Item> items) {
        return new ReplyBatch(id, false, List.of(), items);
    }

    public static ReplyBatch toProbe(long id, List<Long> working) {
        return new ReplyBatch(id, true, working, List.of());
    }

    public byte[] encode() {
        int expected = 32;
        for (Item item : items) {
            expected += 24 + item.reply().body().length;
        }
        BatchCodec wire =
                BatchCodec.writing(expected).putLong(id).putFlag(probe).putInt(working.size());
        working.forEach(wire::putLong);
        wire.putInt(items.size());
        for (Item item : items) {
            Reply reply = item.reply();
            wire.putInt(item.index())
                    .putFlag(item.shed())
                    .putInt(reply.status())
                    .putBytes(reply.body());
            String next = reply.next();
            wire.putTexts(reply.headers()).putFlag(reply.json()).putFlag(next != null);
            if (next != null) {
                wire.putText(next);
            }
        }
        return wire.finish();
    }

    public static ReplyBatch decode(String version, byte[] bytes) {
        BatchCodec wire = BatchCodec.reading(bytes);
        long id = wire.getLong();
        boolean probe = wire.getFlag();
        List<Long> working = new ArrayList<>();
        for (int left = wire.getInt(); left > 0; left--) {
            working.add(wire.getLong());
        }
        List<Item> items = new ArrayList<>();
        for (int left = wire.getInt(); left > 0; left--) {
            int index = wire.getInt();
            boolean shed = wire.getFlag();
            int status = wire.getInt();
            byte[] body = wire.getBytes();
            List<String> headers = wire.getTexts();
            boolean json = wire.getFlag();
            String next = wire.getFlag() ? wire.getText() : null;
            items.add(new Item(index, new Reply(status, body, version, next, json, headers), shed));
        }
        return new ReplyBatch(id, probe, working, items);
    }
}
