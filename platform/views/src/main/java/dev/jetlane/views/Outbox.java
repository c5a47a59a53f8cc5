package dev.jetlane.views;

import dev.jetlane.state.DeadLetter;
import dev.jetlane.views.fold.Input;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The forwards and dead letters that a shard has gathered for its next commit. */
final class Outbox {
    private final int shard;
    private final @Nullable Parcel[] open;
    private final List<Map.Entry<Integer, Parcel>> parcels = new ArrayList<>();
    private final List<DeadLetter> letters = new ArrayList<>();
    private long bytes;

    Outbox(int shard, int shards) {
        this.shard = shard;
        this.open = new Parcel[shards];
    }

    void forward(int target, long number, Input input) {
        Parcel parcel = open[target];
        if (parcel == null || parcel.isFull()) {
            parcel = new Parcel(shard, 0, number);
            open[target] = parcel;
            parcels.add(Map.entry(target, parcel));
        }
        bytes += parcel.add(input);
    }

    void add(DeadLetter letter) {
        letters.add(letter);
        bytes += 2L * letter.reason().length() + 256 + (letter.value() == null ? 0 : letter.value().length);
    }

    /** Each with its target shard, in the order to send them. */
    List<Map.Entry<Integer, Parcel>> parcels() {
        return parcels;
    }

    List<DeadLetter> letters() {
        return letters;
    }

    long bytes() {
        return bytes;
    }
}
