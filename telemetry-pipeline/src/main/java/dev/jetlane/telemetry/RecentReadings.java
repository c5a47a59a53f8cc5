package dev.jetlane.telemetry;

import dev.jetlane.api.Arrival;
import dev.jetlane.telemetry.rows.Summary;
import java.util.Arrays;

/**
 * One machine's newest reading and its last ten seconds. Readings may come in any order.
 *
 * <p>The seconds are buckets in one array, used as a ring that ends with the newest second. It grows only as far back
 * as there are readings, so a machine that seldom reports costs one bucket, and a steady one allocates nothing.
 */
public final class RecentReadings {
    private static final int SECONDS = 10;

    // The columns of a bucket. All are 0 in an empty one.
    private static final int COUNT = 0;
    private static final int TEMP_SUM = 1;
    private static final int TEMP_SUM_ERROR = 2;
    private static final int TEMP_MAX = 3;
    private static final int RPM_COUNT = 4;
    private static final int RPM_SUM = 5;
    private static final int COLUMNS = 6;

    private String serialNum = "";
    private long eventCount;
    private double[] ring = new double[COLUMNS];

    // The newest reading. Its arrival is kept in pieces, which saves an object for each machine.
    private long time;
    private double temp;
    private int partition;
    private long offset;
    private long timestamp;

    public void add(Reading reading, Arrival arrival) {
        long readingTime = reading.eventTime().toEpochMilli();
        if (eventCount++ == 0) {
            serialNum = reading.serialNum();
            time = readingTime;
        }
        long second = secondOf(readingTime);
        if (second > secondOf(time) - SECONDS) {
            makeRoomFor(second);
            addToBucket(bucket(ring, second), reading);
        }
        if (eventCount == 1
                || readingTime > time
                || (readingTime == time && arrival.isAfter(new Arrival(partition, offset, timestamp)))) {
            time = readingTime;
            temp = reading.bitTemp();
            partition = arrival.partition();
            offset = arrival.offset();
            timestamp = arrival.timestamp();
        }
    }

    public Summary summary() {
        double[] total = new double[COLUMNS];
        double max = Double.NEGATIVE_INFINITY;
        for (int at = 0; at < ring.length; at += COLUMNS) {
            if (ring[at + COUNT] > 0) {
                addTemp(total, 0, ring[at + TEMP_SUM]);
                total[TEMP_SUM_ERROR] += ring[at + TEMP_SUM_ERROR];
                total[COUNT] += ring[at + COUNT];
                total[RPM_COUNT] += ring[at + RPM_COUNT];
                total[RPM_SUM] += ring[at + RPM_SUM];
                max = Math.max(max, ring[at + TEMP_MAX]);
            }
        }
        double averageTemp = (total[TEMP_SUM] + total[TEMP_SUM_ERROR]) / total[COUNT];
        Double averageRpm = total[RPM_COUNT] == 0 ? null : total[RPM_SUM] / total[RPM_COUNT];
        return new Summary(serialNum, time, eventCount, temp, averageTemp, max, averageRpm);
    }

    private void addToBucket(int at, Reading reading) {
        boolean first = ring[at + COUNT]++ == 0;
        ring[at + TEMP_MAX] = first ? reading.bitTemp() : Math.max(ring[at + TEMP_MAX], reading.bitTemp());
        addTemp(ring, at, reading.bitTemp());
        if (reading.bitRPM() != null) {
            ring[at + RPM_COUNT]++;
            ring[at + RPM_SUM] += reading.bitRPM();
        }
    }

    /** Keeps what the addition rounds away, so that rounding does not carry an average across a limit. */
    private static void addTemp(double[] buckets, int at, double value) {
        double before = buckets[at + TEMP_SUM];
        double after = before + value;
        double added = after - before;
        buckets[at + TEMP_SUM] = after;
        buckets[at + TEMP_SUM_ERROR] += (before - (after - added)) + (value - added);
    }

    /** Lets the ring cover this second and every other that still counts, and empties the buckets that it reuses. */
    private void makeRoomFor(long second) {
        long newest = secondOf(time);
        if (second != newest && size() < SECONDS) {
            growToCover(second, newest);
        }
        for (long reused = Math.max(newest, second - size()) + 1; reused <= second; reused++) {
            int at = bucket(ring, reused);
            Arrays.fill(ring, at, at + COLUMNS, 0);
        }
    }

    private void growToCover(long second, long newest) {
        long end = Math.max(second, newest);
        long start = second;
        for (long kept = newest; kept > newest - size() && kept > end - SECONDS; kept--) {
            if (ring[bucket(ring, kept) + COUNT] > 0) {
                start = Math.min(start, kept);
            }
        }
        int needed = (int) (end - start + 1);
        if (needed > size()) {
            double[] larger = new double[Math.min(SECONDS, Math.max(needed, 2 * size())) * COLUMNS];
            for (long kept = newest; kept > newest - size(); kept--) {
                System.arraycopy(ring, bucket(ring, kept), larger, bucket(larger, kept), COLUMNS);
            }
            ring = larger;
        }
    }

    private int size() {
        return ring.length / COLUMNS;
    }

    private static int bucket(double[] ring, long second) {
        return Math.floorMod(second, ring.length / COLUMNS) * COLUMNS;
    }

    private static long secondOf(long millis) {
        return Math.floorDiv(millis, 1000);
    }
}
