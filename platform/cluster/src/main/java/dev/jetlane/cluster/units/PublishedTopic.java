package dev.jetlane.cluster.units;

import java.util.List;
import java.util.stream.Stream;

/** A topic that a view or window declares that it writes. Those that handlers emit to are known only as they run. */
public record PublishedTopic(String name, Content content, Unit writer) {
    public enum Content {
        RESULTS("results"),
        CHANGES("changes"),
        DECISIONS("commands' events");

        private final String words;

        Content(String words) {
            this.words = words;
        }
    }

    public static List<PublishedTopic> of(Unit unit) {
        if (unit instanceof WindowUnit window) {
            return Stream.ofNullable(window.resultTopic())
                    .map(topic -> new PublishedTopic(topic, Content.RESULTS, unit))
                    .toList();
        }
        if (unit instanceof ViewUnit view) {
            return Stream.concat(
                            Stream.ofNullable(view.flow().changesTopic())
                                    .map(topic -> new PublishedTopic(topic, Content.CHANGES, unit)),
                            view.flow().decided().stream()
                                    .map(topic -> new PublishedTopic(topic, Content.DECISIONS, unit)))
                    .toList();
        }
        return List.of();
    }

    /** Such as "the changes of the view orders v1". */
    public String describeContent() {
        return "the %s of the %s".formatted(content.words, writer);
    }
}
