package dev.jetlane.cli.simulate;

/**
 * What to simulate.
 *
 * @param eventsPerSecond readings of all machines together
 * @param shop whether to add orders, stock changes and quotes
 */
public record SimulatedTraffic(int machines, double eventsPerSecond, boolean shop) {
    public static final SimulatedTraffic DEMO = new SimulatedTraffic(100, 100, true);

    /** A serial number that every simulation has. */
    public static final String SAMPLE_MACHINE = MachineShop.serialNumber(0);

    public SimulatedTraffic {
        if (machines < 1) {
            throw new IllegalArgumentException("Cannot simulate %d machines; use 1 or more".formatted(machines));
        }
        if (!Double.isFinite(eventsPerSecond) || eventsPerSecond <= 0) {
            throw new IllegalArgumentException(
                    "Cannot simulate %s events a second; use a rate above 0".formatted(eventsPerSecond));
        }
    }

    /** The serial number of the last machine. */
    public String lastMachine() {
        return MachineShop.serialNumber(machines - 1);
    }
}
