package dev.jetlane.views.layout;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one version of a view publishes. Only one version of a view does at a time.
 *
 * @param emits whether its handlers emit, and it decides commands
 * @param before the checkpoint, as JSON, up to which an earlier version or deployment has emitted
 * @param follows the version that emits in its place. It reads no further than that one, so that it can take over from
 *     there with nothing left out
 * @param feed names this spell of publishing its rows; empty where it publishes none
 * @param feedsViews whether other views are built on it
 */
public record PublishingRole(
        boolean emits, @Nullable String before, @Nullable Leader follows, String feed, boolean feedsViews)
        implements Serializable {
    public static final PublishingRole NONE = new PublishingRole(false, null, null, "", false);

    /** A spell begins with each takeover, and whenever the first view is built on this one, or the last goes. */
    public static String spell(long takeover, boolean feedsViews) {
        return takeover + (feedsViews ? " with views" : "");
    }

    /** Whether no other version has published since an earlier spell of this one. */
    public boolean continues(String earlier) {
        return feed.split(" ", 2)[0].equals(earlier.split(" ", 2)[0]);
    }

    /** A version, and the topics that it emits for. The events of commands are not among them: whoever decided one has emitted for it. */
    public record Leader(ViewId id, List<String> topics) implements Serializable {}
}
