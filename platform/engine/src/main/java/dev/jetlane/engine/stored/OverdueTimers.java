package dev.jetlane.engine.stored;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.zip.CRC32C;

/**
 * All of a shard's timers that were due by a moment, and that no version had fired. A timer that is overdue when it is set
 * waits a little, so these are not simply the latest ones.
 *
 * @param hashes one for each timer. Two timers with one hash are both taken for waiting
 */
public record OverdueTimers(long moment, List<Integer> hashes) {
    public static int hash(String key, Timer timer) {
        var checksum = new CRC32C();
        checksum.update((key + '\0' + timer.name()).getBytes(UTF_8));
        return (int) checksum.getValue();
    }

    /** Whether a timer that the shard has had is known to have fired. */
    public boolean hadFired(String key, Timer timer) {
        return timer.due() <= moment && !hashes.contains(hash(key, timer));
    }
}
