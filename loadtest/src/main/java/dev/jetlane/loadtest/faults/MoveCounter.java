package dev.jetlane.loadtest.faults;

import com.hazelcast.partition.MigrationListener;
import com.hazelcast.partition.MigrationState;
import com.hazelcast.partition.ReplicaMigrationEvent;
import org.jspecify.annotations.Nullable;

/** Follows the first round of partition moves that it hears of, and no later one. Thread-safe. */
final class MoveCounter implements MigrationListener {
    private @Nullable MigrationState latest;

    synchronized int planned() {
        return latest == null ? 0 : latest.getPlannedMigrations();
    }

    synchronized int made() {
        return latest == null ? 0 : latest.getCompletedMigrations();
    }

    @Override
    public synchronized void replicaMigrationCompleted(ReplicaMigrationEvent event) {
        MigrationState state = event.getMigrationState();
        if (latest == null
                || (state.getStartTime() == latest.getStartTime() && state.getCompletedMigrations() > made())) {
            latest = state;
        }
    }

    @Override
    public void migrationStarted(MigrationState state) {}

    @Override
    public void migrationFinished(MigrationState state) {}

    @Override
    public void replicaMigrationFailed(ReplicaMigrationEvent event) {}
}
