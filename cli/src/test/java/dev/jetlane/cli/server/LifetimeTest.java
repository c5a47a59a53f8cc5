package dev.jetlane.cli.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

class LifetimeTest {
    private final List<String> closed = new CopyOnWriteArrayList<>();

    private AutoCloseable part(String name) {
        return () -> closed.add(name);
    }

    @Test
    void partsCloseInTheReverseOfTheirNamingWhicheverStartedFirst() {
        new Lifetime().run(lifetime -> {
            var secondIsUp = new CountDownLatch(1);
            CompletableFuture<AutoCloseable> first = lifetime.open("first", () -> {
                secondIsUp.await();
                return part("first");
            });
            lifetime.open("second", () -> part("second")).get();
            secondIsUp.countDown();
            first.get();
            lifetime.stop();
        });
        assertThat(closed).containsExactly("second", "first");
    }

    @Test
    void aPartThatFailsEndsThoseThatWaitAndClosesThoseThatRun() {
        assertThatThrownBy(() -> new Lifetime().run(lifetime -> {
                    lifetime.open("running", () -> part("running")).get();
                    CompletableFuture<AutoCloseable> waiting =
                            lifetime.open("waiting", () -> new CompletableFuture<AutoCloseable>().get());
                    CompletableFuture<AutoCloseable> failing = lifetime.open("failing", () -> {
                        throw new IllegalStateException("wrong secret");
                    });
                    CompletableFuture.allOf(waiting, failing).get();
                }))
                .hasRootCauseMessage("wrong secret");
        assertThat(closed).containsExactly("running");
    }

    @Test
    void aPartThatCannotCloseIsReportedAndTheOthersStillClose() {
        assertThatThrownBy(() -> new Lifetime().run(lifetime -> {
                    lifetime.open("broker", () -> part("broker")).get();
                    AutoCloseable stuck = () -> {
                        throw new IOException("disk full");
                    };
                    lifetime.open("member", () -> stuck).get();
                    lifetime.stop();
                }))
                .hasMessage("Did not stop cleanly: member");
        assertThat(closed).containsExactly("broker");
    }
}
