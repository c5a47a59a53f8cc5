package dev.jetlane.cli.simulate;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Makes up orders, stock changes and the quotes of the shop's regulars. Not thread-safe. */
final class BeerShop {
    static final String ORDERS = "delivery-orders-topic";
    static final String STOCKS = "beer-stocks-topic";
    static final String QUOTES = "streamingTopic1";

    private static final List<String> BEERS = List.of(
            "Amber Anvil", "Copper Kettle", "Lathe Lager", "Night Shift Stout", "Spindle Saison", "Torque Tripel");
    private static final List<String> STREETS =
            List.of("Barley Row", "Cask Lane", "Hop Garden Way", "Maltings Close", "Yeast Street");
    private static final List<String> TOWNS = List.of("Alewick", "Brewham", "Tapford");
    private static final List<String> SPEAKERS = List.of("Brewer", "Courier", "Machinist");
    private static final List<String> SAYINGS = List.of(
            "A cool bit cuts longest",
            "The last crate is always the heaviest",
            "Nothing ferments faster for being watched",
            "Every shortcut has a locked gate",
            "If it hums, leave it alone",
            "Count the barrels before the thirst");

    private record Order(String parcelNumber, String timestamp, int articlesNumber, String address) {}

    private record Stock(String beerName, int stockLevel) {}

    private final Random random;
    private final Map<String, Integer> levels = new HashMap<>();

    BeerShop(Random random) {
        this.random = random;
    }

    SimulatedRecord order(Instant now) {
        String parcel = "P-" + HexFormat.of().withUpperCase().toHexDigits(random.nextLong(), 12);
        String address = random.nextInt(1, 200) + " " + any(STREETS) + ", " + any(TOWNS);
        return SimulatedRecord.json(ORDERS, parcel, new Order(parcel, now.toString(), random.nextInt(1, 25), address));
    }

    /** Sells a few bottles of some beer, or restocks it where it has run out. */
    SimulatedRecord stockChange() {
        String beer = any(BEERS);
        int before = levels.getOrDefault(beer, 0);
        int level = before == 0 ? random.nextInt(48, 145) : Math.max(0, before - random.nextInt(1, 7));
        levels.put(beer, level);
        return SimulatedRecord.json(STOCKS, beer, new Stock(beer, level));
    }

    SimulatedRecord quote() {
        return new SimulatedRecord(QUOTES, any(SPEAKERS), any(SAYINGS).getBytes(UTF_8));
    }

    private String any(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
