package dev.jetlane.loadtest.load;

/** An event of the topic {@code machine_events}. */
public record Reading(String serialNum, long eventTime, double bitTemp, int bitRPM) {
    public static final String TOPIC = "machine_events";

    public String json() {
        return "{\"serialNum\":\"" + serialNum + "\",\"eventTime\":" + eventTime + ",\"bitTemp\":" + bitTemp
                + ",\"bitRPM\":" + bitRPM + "}";
    }
}
