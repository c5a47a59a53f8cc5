package dev.jetlane.messaging.ledger;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.messaging.client.Message;
import dev.jetlane.messaging.client.Mode;
import dev.jetlane.messaging.client.protocol.Answer;
import dev.jetlane.messaging.client.protocol.Call;
import dev.jetlane.messaging.client.protocol.Wire;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Drives a ledger as its owner does, over lists that stand for partitions, with a manual clock. */
final class Driver {
    static final long LEASE = 30_000;

    final Rules rules;
    final Map<Integer, List<Item>> log = new HashMap<>();
    final List<Ledger.Failed> deadLetters = new ArrayList<>();
    Ledger<Call> ledger;
    long now = 1;
    int mostInMemory;

    private final IdentityHashMap<Call, Answer> answers = new IdentityHashMap<>();
    private byte[] saved = Wire.write(Checkpoint.EMPTY);

    Driver(Mode mode, int partitions, int maxAttempts, int window) {
        rules = new Rules(mode, LEASE, maxAttempts, 1000, window, 1 << 20);
        IntStream.range(Ledger.REPLAYS, partitions).forEach(source -> log.put(source, new ArrayList<>()));
        restart();
    }

    Driver(Mode mode) {
        this(mode, 1, 5, 100);
    }

    /** Each word is one record on partition 0, whose key is its first letter. */
    Driver publish(String words) {
        for (String word : words.split(" ")) {
            publish(0, word.substring(0, 1), word);
        }
        return this;
    }

    void publish(int partition, String key, String value) {
        List<Item> items = log.get(partition);
        byte[] keyBytes = key == null ? null : key.getBytes(UTF_8);
        items.add(new Item(items.size(), partition, items.size(), 0, keyBytes, value.getBytes(UTF_8)));
    }

    /** A new owner that knows only the last commit. */
    void restart() {
        ledger = new Ledger<>(rules, Wire.read(saved, Checkpoint.class), now);
        log.keySet().forEach(source -> ledger.follow(source, 0));
        while (!ledger.isRestored()) {
            read();
        }
    }

    private boolean read() {
        boolean moved = false;
        for (Map.Entry<Integer, Long> wanted : ledger.wanted().entrySet()) {
            List<Item> items = log.get(wanted.getKey());
            // Like a real reader, it may start a little before the wanted record.
            int from = (int) Math.max(0, wanted.getValue() - now % 3);
            int to = Math.min(items.size(), from + 7);
            if (to > wanted.getValue()) {
                ledger.accept(wanted.getKey(), from, items.subList(from, to), to, now);
                moved = true;
            }
        }
        return moved;
    }

    void pass(long millis) {
        now += millis;
        step();
    }

    void step() {
        while (read()) {
            mostInMemory = Math.max(mostInMemory, ledger.recordsInMemory());
        }
        Ledger.Step<Call> step = ledger.advance(now);
        if (step.checkpoint() != null) {
            saved = Wire.write(step.checkpoint());
        }
        for (Ledger.Failed failed : step.deadLetters()) {
            deadLetters.add(failed);
            Item item = failed.item();
            List<Item> letters = log.get(Ledger.REPLAYS);
            letters.add(new Item(letters.size(), item.partition(), item.offset(), 0, item.key(), item.value()));
        }
        step.replies().forEach(reply -> answers.put(reply.caller(), reply.answer()));
    }

    /** Null while the call is waiting. */
    Answer answerTo(Call call) {
        return answers.remove(call);
    }

    Answer call(Call call) {
        ledger.handle(call, call, now);
        step();
        return answerTo(call);
    }

    List<Message> receive(String consumer, int max) {
        return call(Call.receive(consumer, new Call.Demand(max, 0, false))).messages();
    }

    List<String> ack(List<Message> messages) {
        return call(Call.settle(Call.Settlement.acks(ids(messages)))).stale();
    }

    void nack(List<Message> messages) {
        call(Call.settle(Call.Settlement.nacks(ids(messages), "no")));
    }

    void leave(String consumer) {
        call(Call.leave(consumer, Call.Settlement.NONE));
    }

    static List<String> ids(List<Message> messages) {
        return messages.stream().map(Message::id).toList();
    }

    /** Such as {@code a1 b1#2}, where b1 is on its second attempt. */
    static String show(List<Message> messages) {
        return messages.stream()
                .map(message -> message.text() + (message.attempt() == 1 ? "" : "#" + message.attempt()))
                .collect(Collectors.joining(" "));
    }
}
