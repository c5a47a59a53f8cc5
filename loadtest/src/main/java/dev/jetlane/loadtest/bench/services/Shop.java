package dev.jetlane.loadtest.bench.services;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jetlane.loadtest.load.Reading;
import dev.jetlane.loadtest.load.Summary;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The machines that both sides are asked about, and the right answer for each. The same in every process. */
final class Shop {
    static final String SERVICE = "machinestatus";
    static final int MACHINES = 10_000;

    private static final long START = Instant.parse("2024-01-01T00:00:00Z").toEpochMilli();
    private static final int READINGS = 12;

    record Profile(String serialNum, String manufacturer, String location, double warningTemp, double criticalTemp) {
        String colour(double averageTemp) {
            if (averageTemp >= criticalTemp) {
                return "red";
            }
            return averageTemp >= warningTemp ? "orange" : "green";
        }
    }

    /** The opening and the ending of a machine's answer are enough to tell it from any other's. */
    record Machine(
            String serial, List<Reading> readings, Summary summary, Profile profile, byte[] opening, byte[] ending) {
        /** Checks the serial number and the colour, cheaply enough to do for every answer under load. */
        void glanceAt(byte[] answer) {
            if (answer.length < opening.length + ending.length
                    || !Arrays.equals(answer, 0, opening.length, opening, 0, opening.length)
                    || !Arrays.equals(answer, answer.length - ending.length, answer.length, ending, 0, ending.length)) {
                throw wrong(answer);
            }
        }

        /** Checks every field. */
        void check(byte[] answer) {
            glanceAt(answer);
            JsonNode json = JsonMapper.shared().readTree(answer);
            if (!summary.matches(json)
                    || !json.path("stale").asBoolean(false)
                    || json.path("ageSeconds").asLong(0) < 60) {
                throw wrong(answer);
            }
        }

        private AssertionError wrong(byte[] answer) {
            return new AssertionError("Wrong answer for %s: %s".formatted(summary, new String(answer, UTF_8)));
        }
    }

    final List<Machine> machines;

    Shop() {
        var random = new Random(1);
        machines = IntStream.range(0, MACHINES)
                .mapToObj(number -> machine(number, random))
                .toList();
    }

    Machine any() {
        return machines.get(ThreadLocalRandom.current().nextInt(MACHINES));
    }

    private static Machine machine(int number, Random random) {
        String serial = "M%05d".formatted(number);
        int base = 600 + random.nextInt(600);
        List<Reading> readings = IntStream.range(0, READINGS)
                .mapToObj(second -> new Reading(
                        serial,
                        START + second * 1000L,
                        (base + random.nextInt(50)) / 10.0,
                        9000 + random.nextInt(2000)))
                .toList();
        Summary summary = Summary.of(readings);
        // No average is this close to a limit, so rounding cannot change a colour.
        var profile = new Profile(serial, "Acme Tools", "Hall " + number % 8, 90.005, 105.005);
        String opening = "{\"serialNum\":\"" + serial + "\"";
        String ending = "\"status\":\"" + profile.colour(summary.averageBitTemp10s()) + "\"}";
        return new Machine(serial, readings, summary, profile, opening.getBytes(UTF_8), ending.getBytes(UTF_8));
    }
}
