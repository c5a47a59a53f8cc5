package dev.jetlane.binding;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.Period;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.DoubleSummaryStatistics;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IntSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A fold gives the same rows whether its state is stored and loaded after every event, or never. */
@SuppressWarnings({"JdkObsolete", "UnusedVariable"}) // Rows read the fields by reflection.
class StoredFoldTest {
    abstract static class Fold {
        private long inherited = 7;

        final void count(Random event) {
            inherited += event.nextInt(3);
            add(event);
        }

        abstract void add(Random event);

        /** Every field as text, which shows the order of collections and the scale of decimals too. */
        final List<String> row() throws IllegalAccessException {
            var row = new ArrayList<>(List.of("inherited " + inherited));
            for (Field field : getClass().getDeclaredFields()) {
                field.setAccessible(true);
                Object value = field.get(this);
                if (!(value instanceof Comparator<?>)) {
                    row.add(field.getName() + Arrays.deepToString(new Object[] {value}));
                }
            }
            return row;
        }
    }

    enum Colour {
        RED,
        GREEN {},
        BLUE
    }

    record Bid(String who, int price) {}

    static final class Sorted extends Fold {
        private static final Comparator<Bid> BY_PRICE = Comparator.comparingInt(Bid::price);

        final TreeSet<Integer> topTwo = new TreeSet<>(Comparator.reverseOrder());
        final Map<String, Integer> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        final PriorityQueue<Bid> heap =
                new PriorityQueue<>(Comparator.comparing(Bid::price).reversed());
        Set<Bid> reassigned = new TreeSet<>(Comparator.comparing(Bid::who).thenComparing(Bid::price));
        final Map<String, Integer> scores = new HashMap<>();
        final TreeSet<String> ranking =
                new TreeSet<>(Comparator.<String, Integer>comparing(scores::get).thenComparing(who -> who));
        final Map<Colour, SortedSet<Bid>> nested = new EnumMap<>(Colour.class);
        final Map<Long, String> skipList = new ConcurrentSkipListMap<>(Collections.reverseOrder());

        @Override
        void add(Random event) {
            var bid = new Bid((event.nextBoolean() ? "a" : "A") + event.nextInt(4), event.nextInt(9));
            topTwo.add(event.nextInt(1000));
            if (topTwo.size() > 2) {
                topTwo.pollLast();
            }
            anyCase.merge(bid.who(), 1, Integer::sum);
            heap.add(bid);
            if (event.nextInt(3) == 0) {
                heap.poll();
                reassigned = new TreeSet<>((SortedSet<Bid>) reassigned);
            }
            reassigned.add(bid);
            if (scores.containsKey(bid.who())) {
                ranking.remove(bid.who());
            }
            scores.merge(bid.who(), bid.price(), Integer::sum);
            ranking.add(bid.who());
            nested.computeIfAbsent(
                            any(Colour.values(), event),
                            colour -> new TreeSet<>(colour == Colour.RED ? BY_PRICE : BY_PRICE.reversed()))
                    .add(bid);
            skipList.put(event.nextLong(9), bid.who());
        }
    }

    static final class Ordered extends Fold {
        final Set<Integer> inserted = new LinkedHashSet<>();
        final Set<Integer> hashed = new HashSet<>();
        final Map<Bid, List<String>> byRecord = new HashMap<>();
        final Map<Integer, Integer> accessed = new LinkedHashMap<>(4, 0.75f, true);
        final Map<Integer, Integer> recent = new LinkedHashMap<>(4, 0.75f, true) {
            @Override
            protected boolean removeEldestEntry(Map.Entry<Integer, Integer> eldest) {
                return size() > 3;
            }
        };
        final Set<Integer> wrapped = Collections.newSetFromMap(new LinkedHashMap<>());
        final Queue<Integer> bounded = new ArrayBlockingQueue<>(3);
        final Deque<Integer> deque = new ArrayDeque<>(List.of(1, 2));
        final List<Integer> linked = new LinkedList<>();
        final Set<Colour> colours = EnumSet.noneOf(Colour.class);
        List<Integer> immutable = List.of();
        List<Integer> cut = new ArrayList<>();
        Map.Entry<String, Integer> pair;

        @Override
        void add(Random event) {
            int n = event.nextInt(500);
            inserted.add(n);
            hashed.add(n);
            if (event.nextInt(30) == 0) {
                hashed.removeIf(kept -> kept % 5 > 0);
            }
            byRecord.computeIfAbsent(new Bid("a", n % 20), bid -> new ArrayList<>())
                    .add(n % 2 == 0 ? null : "x");
            accessed.merge(n % 5, 1, Integer::sum);
            recent.merge(n % 6, 1, Integer::sum);
            wrapped.add(n % 9);
            if (!bounded.offer(n)) {
                bounded.poll();
            }
            deque.addFirst(n);
            deque.removeLast();
            linked.add(0, n);
            if (!colours.add(any(Colour.values(), event))) {
                colours.clear();
            }
            immutable =
                    Stream.concat(Stream.of(n), immutable.stream().limit(n % 4)).toList();
            cut = new ArrayList<>(cut);
            cut.add(0, n);
            cut = cut.subList(0, Math.min(3, cut.size()));
            pair = n % 2 == 0 ? Map.entry("a", n) : new AbstractMap.SimpleEntry<>(null, n);
        }
    }

    static final class Scalars extends Fold {
        final BitSet bits = new BitSet();
        final AtomicLong atomic = new AtomicLong(5);
        final AtomicReference<String> reference = new AtomicReference<>();
        final LongAdder adder = new LongAdder();
        final StringBuilder text = new StringBuilder("start");
        final IntSummaryStatistics ints = new IntSummaryStatistics();
        final LongSummaryStatistics longs = new LongSummaryStatistics();
        final DoubleSummaryStatistics doubles = new DoubleSummaryStatistics();
        final DoubleSummaryStatistics oddDoubles = new DoubleSummaryStatistics();
        double exactSum;
        double odd;
        float single;
        char letter;
        short small;
        boolean flag = true;
        String cleared = "initial";
        Optional<Bid> optional = Optional.empty();
        OptionalDouble maybe = OptionalDouble.empty();
        BigDecimal decimal = BigDecimal.ZERO;
        BigInteger big = BigInteger.ONE;
        UUID id;
        ZonedDateTime zoned;
        OffsetDateTime offset;
        LocalDateTime local;
        Duration span = Duration.ZERO;
        Period period;
        YearMonth month;
        ZoneId zone;
        byte[] bytes;
        int[][] grid = new int[2][2];
        long[] wide = new long[2];

        @Override
        void add(Random event) {
            bits.flip(event.nextInt(200));
            atomic.addAndGet(event.nextLong());
            reference.set(event.nextBoolean() ? null : "é");
            adder.add(event.nextInt());
            letter = (char) event.nextInt(0x10000);
            text.append(letter);
            ints.accept(event.nextInt());
            longs.accept(event.nextLong());
            doubles.accept(event.nextInt(10_000) / 100.0);
            exactSum = doubles.getSum();
            odd = any(new Double[] {Double.NaN, -0.0, Double.MIN_VALUE, 1 / 0.0, -1 / 0.0, 0.1, 1.0, 2.0, 3.0}, event);
            oddDoubles.accept(odd);
            single = (float) odd;
            small = (short) event.nextInt();
            flag = event.nextBoolean();
            cleared = null;
            optional = flag ? Optional.empty() : Optional.of(new Bid(null, small));
            maybe = flag ? OptionalDouble.of(odd) : OptionalDouble.empty();
            decimal = flag ? decimal.add(new BigDecimal("1.10")) : BigDecimal.valueOf(small, event.nextInt(-9, 9));
            big = big.multiply(BigInteger.valueOf(-77));
            id = new UUID(event.nextLong(), event.nextLong());
            zone = ZoneId.of(any(new String[] {"Europe/Paris", "UTC", "Z", "+05:45"}, event));
            // Around the night when Paris has an hour twice.
            zoned = Instant.parse("2026-10-25T00:00:00Z")
                    .plusNanos(event.nextLong(7_200_000_000_000L))
                    .atZone(zone);
            offset = zoned.toOffsetDateTime();
            local = flag ? LocalDateTime.MIN : zoned.toLocalDateTime();
            span = span.plusNanos(event.nextInt());
            period = Period.of(small, -14, 40);
            month = YearMonth.of(small, 3);
            bytes = new byte[] {(byte) small};
            grid[event.nextInt(2)][event.nextInt(2)]++;
            wide[event.nextInt(2)] = event.nextLong();
        }
    }

    sealed interface Payment {}

    record Card(String number) implements Payment {}

    record Split(Payment first, Payment second) implements Payment {}

    enum Free implements Payment {
        GIFT
    }

    record Box<T>(T content) {}

    static final class Tally {
        final String name;
        int count;
        Tally next = this;

        Tally(String name) {
            this.name = name;
        }

        @Override
        public String toString() {
            return name + count + next.name + next.count;
        }
    }

    @JsonInclude(JsonInclude.Include.NON_DEFAULT)
    static final class Structured extends Fold {
        @JsonIgnore
        int ignored;

        @JsonProperty(value = "other", access = JsonProperty.Access.READ_ONLY)
        int renamed = 3;

        Payment payment = Free.GIFT;
        Box<List<Bid>> box;
        final Map<String, Tally> tallies = new TreeMap<>();
        Tally last;
        final List<Integer> one = new ArrayList<>();
        List<Integer> same = one;

        @Override
        void add(Random event) {
            ignored++;
            renamed = (renamed + 1) % 4;
            payment = event.nextInt(4) == 0 ? new Card("1") : new Split(payment, Free.GIFT);
            box = new Box<>(List.of(new Bid("a", ignored)));
            Tally tally = tallies.computeIfAbsent("t" + event.nextInt(12), Tally::new);
            if (last != null) {
                last.count++;
                last.next = tally;
            }
            last = tally;
            same.add(ignored);
            if (event.nextInt(20) == 0) {
                same = new ArrayList<>();
            }
        }
    }

    private static <T> T any(T[] choices, Random random) {
        return choices[random.nextInt(choices.length)];
    }

    static Stream<Supplier<Fold>> folds() {
        return Stream.of(Sorted::new, Ordered::new, Scalars::new, Structured::new);
    }

    @ParameterizedTest
    @MethodSource("folds")
    void storingChangesNoRow(Supplier<Fold> create) throws IllegalAccessException {
        Class<? extends Fold> type = create.get().getClass();
        StateCodec<Fold> writer = new Binding().state(type, create);
        StateCodec<Fold> reader = new Binding().state(type, create);
        writer.check();
        for (int seed = 0; seed < 20; seed++) {
            var events = new Random(seed);
            Fold never = create.get();
            Fold always = create.get();
            for (int step = 0; step < 80; step++) {
                long event = events.nextLong();
                never.count(new Random(event));
                always.count(new Random(event));
                always = reader.read(writer.write(always));
                assertThat(always.row()).as("seed %d, step %d", seed, step).isEqualTo(never.row());
            }
        }
    }

    @ParameterizedTest
    @MethodSource("folds")
    void carryingOverToTheSameClassLosesNothing(Supplier<Fold> create) throws IllegalAccessException {
        Fold state = create.get();
        var events = new Random(1);
        for (int step = 0; step < 8; step++) {
            state.count(events);
        }
        StateCodec<Fold> codec = new Binding().state(state.getClass(), create);
        Fold carried = codec.carriedFrom(codec, codec.write(state));
        state.count(new Random(2));
        carried.count(new Random(2));
        assertThat(carried.row()).isEqualTo(state.row());
    }
}
