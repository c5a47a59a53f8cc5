package dev.jetlane.loadtest.bench.services;

import com.hazelcast.client.HazelcastClient;
import com.hazelcast.core.HazelcastInstance;
import dev.jetlane.dispatcher.client.Dispatcher;
import dev.jetlane.dispatcher.client.DispatcherOptions;
import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.dispatcher.message.Reply;
import dev.jetlane.internals.SafeHazelcast;
import dev.jetlane.loadtest.stack.Wait;
import dev.jetlane.state.Namespace;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keeps {@link #IN_FLIGHT} requests in flight through one side's Java API, in a JVM of its own, and prints the rate.
 * Arguments: {@code jetlane} or {@code plain}, the members' addresses, and the seconds to warm up and to measure.
 */
final class DispatchDriver {
    static final int IN_FLIGHT = 256;

    private final Shop shop = new Shop();
    private final Function<String, CompletableFuture<byte[]>> service;
    private final LongAdder answered = new LongAdder();
    private volatile @Nullable Throwable failure;

    private DispatchDriver(Function<String, CompletableFuture<byte[]>> service) {
        this.service = service;
    }

    public static void main(String[] arguments) {
        List<String> members = List.of(arguments[1].split(","));
        try {
            var driver = new DispatchDriver(
                    arguments[0].equals("jetlane") ? jetlane(members) : new PlainDispatcher(members)::ask);
            double rate = driver.measure(
                    Duration.ofSeconds(Long.parseLong(arguments[2])), Duration.ofSeconds(Long.parseLong(arguments[3])));
            System.out.println("Rate " + Math.round(rate));
            System.exit(0);
        } catch (RuntimeException | AssertionError e) {
            LoggerFactory.getLogger(DispatchDriver.class).error("The run failed", e);
            System.exit(1);
        }
    }

    private static Function<String, CompletableFuture<byte[]>> jetlane(List<String> members) {
        HazelcastInstance client =
                HazelcastClient.newHazelcastClient(SafeHazelcast.client(Namespace.DEFAULT.name(), members));
        Dispatcher dispatcher = Dispatcher.start(client, DispatcherOptions.forLibrary());
        return serial -> dispatcher.send(Call.get(Shop.SERVICE, serial)).thenApply(Reply::body);
    }

    private double measure(Duration warmUp, Duration run) {
        service.apply(shop.any().serial()).join();
        for (int i = 0; i < IN_FLIGHT; i++) {
            ask();
        }
        Wait.pass(warmUp);
        long before = answered.sum();
        long start = System.nanoTime();
        Wait.pass(run);
        double rate = (answered.sum() - before) * 1e9 / (System.nanoTime() - start);
        checkEveryMachine();
        if (failure != null) {
            throw new AssertionError("An answer under load was wrong", failure);
        }
        return rate;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure is kept, and ends the run.
    private void ask() {
        Shop.Machine machine = shop.any();
        service.apply(machine.serial()).thenAccept(machine::glanceAt).whenComplete((checked, wrong) -> {
            if (wrong == null) {
                answered.increment();
                ask();
            } else {
                failure = wrong;
            }
        });
    }

    private void checkEveryMachine() {
        for (int from = 0; from < Shop.MACHINES; from += IN_FLIGHT) {
            shop.machines.subList(from, Math.min(from + IN_FLIGHT, Shop.MACHINES)).stream()
                    .map(machine -> service.apply(machine.serial()).thenAccept(machine::check))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
    }
}
