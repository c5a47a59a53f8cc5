package dev.jetlane.gateway.lifecycle;

import dev.jetlane.api.Application;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Topic;
import dev.jetlane.api.View;
import dev.jetlane.api.ViewBuilder;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** The versions of {@link ViewVersionsTest}. Each takes the setting {@code name}, for its view and its topic. */
public final class UpgradeApps {
    public record Payment(String account, String region, String amount) {}

    public record Balance(long total) {}

    public record Amount(String amount) {}

    public record Origin(String amount, String region) {}

    static final class Running {
        private long total;

        Balance row() {
            return new Balance(total);
        }
    }

    static final class Renamed {
        private long sum;
    }

    public static final class Strict implements Application {
        @Override
        public void declare(Deployment deployment) {
            payments(deployment, "v1", Balance.class)
                    .keyedBy(Payment::account)
                    .fold(
                            Running::new,
                            (state, payment) -> state.total += Long.parseLong(payment.amount()),
                            Running::row);
        }
    }

    public static final class Lenient implements Application {
        @Override
        public void declare(Deployment deployment) {
            payments(deployment, "v2", Balance.class)
                    .keyedBy(Payment::account)
                    .fold(Running::new, UpgradeApps::add, Running::row);
        }
    }

    public static final class Slow implements Application {
        @Override
        public void declare(Deployment deployment) {
            payments(deployment, "v2", Balance.class)
                    .keyedBy(Payment::account)
                    .fold(Running::new, UpgradeApps::addSlowly, Running::row);
        }
    }

    public static final class OtherField implements Application {
        @Override
        public void declare(Deployment deployment) {
            payments(deployment, "v2", Balance.class)
                    .keyedBy(Payment::account)
                    .fold(
                            Renamed::new,
                            (state, payment) -> state.sum += Long.parseLong(payment.amount()),
                            state -> new Balance(state.sum));
        }
    }

    public static final class OtherKey implements Application {
        @Override
        public void declare(Deployment deployment) {
            payments(deployment, "v2", Balance.class)
                    .keyedBy(Payment::region)
                    .fold(Running::new, UpgradeApps::add, Running::row);
        }
    }

    public static final class LatestAmount implements Application {
        @Override
        public void declare(Deployment deployment) {
            payments(deployment, "v1", Amount.class)
                    .keyedBy(Payment::account)
                    .latest(payment -> new Amount(payment.amount()));
        }
    }

    public static final class LatestOrigin implements Application {
        @Override
        public void declare(Deployment deployment) {
            payments(deployment, "v2", Origin.class)
                    .keyedBy(Payment::account)
                    .latest(payment -> new Origin(payment.amount(), payment.region()));
        }
    }

    private UpgradeApps() {}

    private static void add(Running state, Payment payment) {
        state.total += Long.parseLong(payment.amount().replace(",", ""));
    }

    private static void addSlowly(Running state, Payment payment) {
        LockSupport.parkNanos(Duration.ofMillis(150).toNanos());
        add(state, payment);
    }

    private static <R> ViewBuilder<Payment, R> payments(Deployment deployment, String version, Class<R> row) {
        String name = deployment.setting("name");
        return deployment
                .view(View.named(name, row), version)
                .from(deployment.topic(Topic.named(name).withPartitions(1)), Payment.class);
    }
}
