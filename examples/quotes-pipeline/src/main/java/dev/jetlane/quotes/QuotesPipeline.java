package dev.jetlane.quotes;

import dev.jetlane.api.Application;
import dev.jetlane.api.Decoder;
import dev.jetlane.api.Deployment;
import dev.jetlane.api.Topic;
import java.time.Duration;

/** Joins the quotes that came under one record key within two seconds of record time. */
public final class QuotesPipeline implements Application {
    @Override
    public void declare(Deployment deployment) {
        Topic quotes = Topic.named(deployment.setting("quotes-topic", "streamingTopic1"));
        Topic results = Topic.named(deployment.setting("results-topic", "streamingTopic2"));
        deployment
                .window("quotes")
                .from(deployment.topic(quotes), Decoder.text())
                .keyedByRecordKey()
                .tumbling(Duration.ofSeconds(2))
                .fold(Quotes::new, Quotes::add, (state, slice) -> state.joined())
                .to(deployment.topic(results));
    }
}
