package dev.jetlane.loadtest.bench.subscribe;

import static java.util.Objects.requireNonNull;

import dev.jetlane.messaging.client.Mode;
import dev.jetlane.messaging.client.RemoteSubscriptions;
import dev.jetlane.messaging.client.Start;
import dev.jetlane.messaging.client.SubscriptionSettings;
import dev.jetlane.messaging.client.Worker;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;

/** Workers of a {@code key_shared} subscription, through the gateway, with default settings. */
public final class JetlaneSide {
    private JetlaneSide() {}

    /** Takes the number of messages, the number of rounds, the gateway's address and its data token. */
    public static void main(String[] arguments) {
        var client = new RemoteSubscriptions(URI.create(arguments[2]), arguments[3]);
        for (int number = 1; number <= Integer.parseInt(arguments[1]); number++) {
            var round = new Round(Integer.parseInt(arguments[0]), Round.LONGEST);
            String name = "round-" + number;
            client.create(
                    Round.TOPIC, name, SubscriptionSettings.of(Mode.KEY_SHARED).from(Start.EARLIEST));
            List<Worker> workers = Stream.generate(() -> client.worker(
                            Round.TOPIC, name, "bench", message -> round.handle(requireNonNull(message.valueBytes()))))
                    .limit(Round.CONSUMERS)
                    .toList();
            round.finish("Round " + number);
            workers.forEach(Worker::stop);
            workers.forEach(Worker::close);
        }
    }
}
