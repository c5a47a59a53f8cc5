package dev.jetlane.binding.state;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.BitSet;
import java.util.Currency;
import java.util.Date;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.IntSummaryStatistics;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** The JDK's numbers, texts, times and counters. What each writes is stored data, so it must not change. */
@SuppressWarnings({"JavaUtilDate", "JdkObsolete"}) // Applications may keep these.
final class LeafShapes {
    private static final Map<Class<?>, LeafShape<?>> ALL = new HashMap<>();

    static {
        numbers();
        times();
        others();
        counters();
    }

    private LeafShapes() {}

    static @Nullable LeafShape<?> of(Class<?> type) {
        return ALL.get(type);
    }

    private static void numbers() {
        whole(Byte.class, false, number -> (byte) number);
        whole(Short.class, false, number -> (short) number);
        whole(Integer.class, false, number -> (int) number);
        whole(Long.class, false, number -> number);
        number(Float.class, (value, out) -> out.real(value), in -> (float) in.real(), BigDecimal::floatValue);
        number(Double.class, (value, out) -> out.real(value), StateInput::real, BigDecimal::doubleValue);
        number(
                BigInteger.class,
                (value, out) -> out.block(value.toByteArray()),
                in -> new BigInteger(in.block()),
                BigDecimal::toBigInteger);
        number(
                BigDecimal.class,
                (value, out) -> {
                    out.block(value.unscaledValue().toByteArray());
                    out.signed(value.scale());
                },
                in -> new BigDecimal(new BigInteger(in.block()), in.integer()),
                value -> value);
    }

    private static void times() {
        value(Instant.class, LeafShapes::writeInstant, LeafShapes::readInstant);
        value(
                Duration.class,
                (span, out) -> longs(out, span.getSeconds(), span.getNano()),
                in -> Duration.ofSeconds(in.signed(), in.signed()));
        counted(LocalDate.class, false, LocalDate::toEpochDay, LocalDate::ofEpochDay);
        counted(LocalTime.class, false, LocalTime::toNanoOfDay, LocalTime::ofNanoOfDay);
        value(
                LocalDateTime.class,
                (time, out) -> writeInstant(time.toInstant(ZoneOffset.UTC), out),
                in -> LocalDateTime.ofInstant(readInstant(in), ZoneOffset.UTC));
        value(
                OffsetDateTime.class,
                (time, out) -> longs(
                        out,
                        time.toEpochSecond(),
                        time.getNano(),
                        time.getOffset().getTotalSeconds()),
                in -> readInstant(in).atOffset(ZoneOffset.ofTotalSeconds(in.integer())));
        value(
                ZonedDateTime.class,
                (time, out) -> {
                    writeInstant(time.toInstant(), out);
                    out.text(time.getZone().getId());
                },
                in -> readInstant(in).atZone(ZoneId.of(in.text())));
        value(
                YearMonth.class,
                (month, out) -> longs(out, month.getYear(), month.getMonthValue()),
                in -> YearMonth.of(in.integer(), in.integer()));
        counted(Year.class, false, Year::getValue, year -> Year.of((int) year));
        counted(Date.class, true, Date::getTime, Date::new);
        spelled(OffsetTime.class, false, OffsetTime::parse);
        spelled(MonthDay.class, false, MonthDay::parse);
        spelled(Period.class, false, Period::parse);
        spelled(ZoneId.class, false, ZoneId::of);
        spelled(ZoneOffset.class, false, ZoneOffset::of);
    }

    private static void others() {
        counted(Boolean.class, false, truth -> truth ? 1 : 0, number -> number != 0);
        counted(Character.class, false, letter -> letter, number -> (char) number);
        spelled(String.class, false, text -> text);
        spelled(StringBuilder.class, true, StringBuilder::new);
        spelled(StringBuffer.class, true, StringBuffer::new);
        spelled(URI.class, false, URI::create);
        spelled(Currency.class, false, Currency::getInstance);
        value(Locale.class, (locale, out) -> out.text(locale.toLanguageTag()), in -> Locale.forLanguageTag(in.text()));
        value(
                UUID.class,
                (id, out) -> longs(out, id.getMostSignificantBits(), id.getLeastSignificantBits()),
                in -> new UUID(in.signed(), in.signed()));
        value(
                OptionalInt.class,
                (value, out) -> longs(out, value.orElse(0), value.isPresent() ? 1 : 0),
                in -> present(OptionalInt.of(in.integer()), in, OptionalInt.empty()));
        value(
                OptionalLong.class,
                (value, out) -> longs(out, value.orElse(0), value.isPresent() ? 1 : 0),
                in -> present(OptionalLong.of(in.signed()), in, OptionalLong.empty()));
        value(
                OptionalDouble.class,
                (value, out) -> {
                    out.real(value.orElse(0));
                    out.signed(value.isPresent() ? 1 : 0);
                },
                in -> present(OptionalDouble.of(in.real()), in, OptionalDouble.empty()));
    }

    private static void counters() {
        counted(AtomicBoolean.class, true, truth -> truth.get() ? 1 : 0, number -> new AtomicBoolean(number != 0));
        whole(AtomicInteger.class, true, number -> new AtomicInteger((int) number));
        whole(AtomicLong.class, true, AtomicLong::new);
        whole(LongAdder.class, true, number -> {
            var adder = new LongAdder();
            adder.add(number);
            return adder;
        });
        mutable(DoubleAdder.class, (adder, out) -> out.real(adder.sum()), in -> {
            var adder = new DoubleAdder();
            adder.add(in.real());
            return adder;
        });
        mutable(BitSet.class, (bits, out) -> out.block(bits.toByteArray()), in -> BitSet.valueOf(in.block()));
        mutable(
                IntSummaryStatistics.class,
                (all, out) -> longs(out, all.getCount(), all.getMin(), all.getMax(), all.getSum()),
                in -> new IntSummaryStatistics(in.signed(), in.integer(), in.integer(), in.signed()));
        mutable(
                LongSummaryStatistics.class,
                (all, out) -> longs(out, all.getCount(), all.getMin(), all.getMax(), all.getSum()),
                in -> new LongSummaryStatistics(in.signed(), in.signed(), in.signed(), in.signed()));
        mutable(DoubleSummaryStatistics.class, DoubleStatistics::write, DoubleStatistics::read);
    }

    private static <T> T present(T value, StateInput in, T empty) {
        return in.signed() != 0 ? value : empty;
    }

    private static void writeInstant(Instant time, StateOutput out) {
        out.signed(time.getEpochSecond());
        out.signed(time.getNano());
    }

    private static Instant readInstant(StateInput in) {
        return Instant.ofEpochSecond(in.signed(), in.signed());
    }

    private static void longs(StateOutput out, long... numbers) {
        for (long number : numbers) {
            out.signed(number);
        }
    }

    private static <T extends Number> void whole(Class<T> type, boolean mutable, LongFunction<T> of) {
        ALL.put(
                type,
                new LeafShape<>(
                        type,
                        mutable,
                        (value, out) -> out.signed(value.longValue()),
                        in -> of.apply(in.signed()),
                        number -> of.apply(number.longValue())));
    }

    private static <T> void number(
            Class<T> type,
            BiConsumer<T, StateOutput> writer,
            Function<StateInput, T> reader,
            Function<BigDecimal, T> nearest) {
        ALL.put(type, new LeafShape<>(type, false, writer, reader, nearest));
    }

    private static <T> void counted(Class<T> type, boolean mutable, ToLongFunction<T> count, LongFunction<T> of) {
        ALL.put(
                type,
                new LeafShape<>(
                        type,
                        mutable,
                        (value, out) -> out.signed(count.applyAsLong(value)),
                        in -> of.apply(in.signed()),
                        null));
    }

    private static <T> void spelled(Class<T> type, boolean mutable, Function<String, T> parse) {
        ALL.put(
                type,
                new LeafShape<>(
                        type, mutable, (value, out) -> out.text(value.toString()), in -> parse.apply(in.text()), null));
    }

    private static <T> void value(Class<T> type, BiConsumer<T, StateOutput> writer, Function<StateInput, T> reader) {
        ALL.put(type, new LeafShape<>(type, false, writer, reader, null));
    }

    private static <T> void mutable(Class<T> type, BiConsumer<T, StateOutput> writer, Function<StateInput, T> reader) {
        ALL.put(type, new LeafShape<>(type, true, writer, reader, null));
    }
}
