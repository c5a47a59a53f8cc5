package dev.jetlane.cluster.deploy;

import dev.jetlane.cluster.units.FoldUnit;
import dev.jetlane.cluster.units.PublishedTopic;
import dev.jetlane.cluster.units.PublishedTopic.Content;
import dev.jetlane.cluster.units.Unit;
import dev.jetlane.pipelines.OwnNames;
import dev.jetlane.refusal.Refused;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Refuses a view or window whose output would mix with another's, or come back to it. */
final class OutputAdmission {
    private final Unit added;
    private final List<Unit> all;
    private final List<PublishedTopic> published;
    private final Set<String> followed = new HashSet<>();

    /** @param all every unit that would be deployed */
    OutputAdmission(Unit added, List<Unit> all) {
        this.added = added;
        this.all = all;
        this.published =
                all.stream().flatMap(unit -> PublishedTopic.of(unit).stream()).toList();
    }

    void check() {
        PublishedTopic.of(added).forEach(this::checkWritable);
        followInputs(added, added.name());
    }

    private void checkWritable(PublishedTopic topic) {
        if (OwnNames.isTopic(topic.name())) {
            throw Refused.invalid(
                    "The topic '%s' is Jetlane's own, and cannot hold %s; use another",
                    topic.name(), topic.describeContent());
        }
        for (PublishedTopic other : published) {
            // A view reads its own outputs back, to rebuild or to see what they lack. Windows do not.
            boolean mayShare = other.writer().name().equals(added.name())
                    ? other.content() == topic.content()
                    : other.content() == Content.RESULTS && topic.content() == Content.RESULTS;
            if (other.name().equals(topic.name()) && !mayShare) {
                throw Refused.conflict(
                        "The topic '%s' would hold both %s and %s; give each a topic of its own",
                        topic.name(), topic.describeContent(), other.describeContent());
            }
        }
    }

    /** The events of commands close no loop, since only a caller brings one about. */
    private void followInputs(Unit reader, String path) {
        if (!(reader instanceof FoldUnit fold) || !followed.add(reader.key())) {
            return;
        }
        published.stream()
                .filter(topic ->
                        topic.content() != Content.DECISIONS && fold.topics().contains(topic.name()))
                .forEach(topic -> follow(topic.writer(), "%s <- topic '%s'".formatted(path, topic.name())));
        all.stream()
                .filter(source -> fold.reads().contains(source.name()) && source instanceof FoldUnit)
                .forEach(source -> follow(source, path));
    }

    private void follow(Unit writer, String path) {
        String longer = path + " <- " + writer.name();
        if (writer.name().equals(added.name())) {
            throw Refused.conflict(
                    "The %s would be fed by its own output: %s; take one of these links away", added, longer);
        }
        followInputs(writer, longer);
    }
}
