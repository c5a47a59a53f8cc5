package dev.jetlane.cluster.status;

import java.util.List;

/** Ready where it waits for nothing; each entry is a sentence. */
public record Readiness(List<String> waitingFor) {
    public boolean ready() {
        return waitingFor.isEmpty();
    }
}
