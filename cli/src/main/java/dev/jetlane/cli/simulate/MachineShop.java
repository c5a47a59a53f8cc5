package dev.jetlane.cli.simulate;

import java.time.Instant;
import java.util.List;
import java.util.Random;

/** Makes up machines and their readings. Of every ten machines, two run warm and one runs hot. Not thread-safe. */
final class MachineShop {
    static final String PROFILES = "machine_profiles";
    static final String EVENTS = "machine_events";

    private static final List<String> MAKERS = List.of("Aldermill", "Borvik", "Castellan", "Drehwerk", "Eastforge");
    private static final int WARNING_TO_CRITICAL = 20;

    private record Profile(String serialNum, String manufacturer, String location, int warningTemp, int criticalTemp) {}

    private record Reading(String serialNum, long eventTime, double bitTemp, int bitRPM) {}

    private final int machines;
    private final Random random;
    private int next;

    MachineShop(int machines, Random random) {
        this.machines = machines;
        this.random = random;
    }

    static String serialNumber(int machine) {
        String digits = Integer.toString(machine + 1);
        return "M-" + "0".repeat(Math.max(0, 5 - digits.length())) + digits;
    }

    /** The same in every run, so that starting again changes no machine's limits. */
    SimulatedRecord profile(int machine) {
        String serial = serialNumber(machine);
        String location = "Hall " + (machine / 25 + 1) + ", bay " + (machine % 25 + 1);
        int warning = warningTemp(machine);
        return SimulatedRecord.json(
                PROFILES,
                serial,
                new Profile(
                        serial, MAKERS.get(machine % MAKERS.size()), location, warning, warning + WARNING_TO_CRITICAL));
    }

    /** A reading of each machine in turn. */
    SimulatedRecord reading(Instant now) {
        int machine = next;
        next = (next + 1) % machines;
        double drift = 5 * Math.sin(now.toEpochMilli() / 20_000.0 + machine) + random.nextDouble(-3, 3);
        double temp = Math.round((usualTemp(machine) + drift) * 10) / 10.0;
        String serial = serialNumber(machine);
        return SimulatedRecord.json(
                EVENTS, serial, new Reading(serial, now.toEpochMilli(), temp, random.nextInt(9_500, 10_500)));
    }

    private static int warningTemp(int machine) {
        return 90 + 5 * (machine % 7);
    }

    private static int usualTemp(int machine) {
        return warningTemp(machine)
                + switch (machine % 10) {
                    case 1, 6 -> WARNING_TO_CRITICAL / 2;
                    case 2 -> WARNING_TO_CRITICAL + 15;
                    default -> -25;
                };
    }
}
