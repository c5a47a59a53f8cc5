package dev.jetlane.dispatcher.client;

import dev.jetlane.dispatcher.directory.Directory;
import dev.jetlane.routing.RouteTable;
import java.time.Duration;
import java.util.List;

/**
 * The directory that a dispatcher last read from the cluster.
 *
 * @param began the {@link System#nanoTime} before it was asked for
 */
public record DirectoryReading(Directory directory, long began) {
    static DirectoryReading none() {
        return new DirectoryReading(
                new Directory(0, RouteTable.EMPTY, List.of()),
                System.nanoTime() - Duration.ofDays(1).toNanos());
    }

    public boolean isNewerThan(Duration age) {
        return System.nanoTime() - began < age.toNanos();
    }
}
