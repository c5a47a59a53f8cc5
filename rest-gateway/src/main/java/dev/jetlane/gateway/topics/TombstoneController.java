package dev.jetlane.gateway.topics;

import dev.jetlane.gateway.http.Access;
import dev.jetlane.gateway.http.Bodies;
import dev.jetlane.gateway.http.Needs;
import dev.jetlane.messaging.Event;
import dev.jetlane.messaging.Publisher;
import dev.jetlane.messaging.UserTopics;
import dev.jetlane.refusal.Refused;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Publishes records with no value, which delete their keys. */
@RestController
public final class TombstoneController {

    private final Publisher publisher;

    record TombstoneRequest(@Nullable String key) {}

    TombstoneController(Publisher publisher) {
        this.publisher = publisher;
    }

    @Needs(Access.PUBLISH)
    @PostMapping("/api/topics/{topic}/tombstones")
    PublishController.Published publish(@PathVariable String topic, HttpServletRequest request) throws IOException {
        UserTopics.requireWritable(topic);
        String key =
                Bodies.required(Bodies.json(request, TombstoneRequest.class).key(), "The field 'key'");
        if (key.isEmpty()) {
            throw Refused.invalid("The key is empty; give the key of the row to delete");
        }
        return PublishController.send(publisher, topic, List.of(Event.tombstone(key)), request);
    }
}
