package dev.jetlane.gateway.live;

import dev.jetlane.cluster.jars.JarContents;
import dev.jetlane.dispatcher.message.Reply;
import dev.jetlane.gateway.http.Problems;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Follows a service's answer by asking again: at once when the key's row changes, and now and then for whatever else the answer
 * depends on, such as other rows, the clock and the routes.
 */
final class ServiceBacklog implements StreamBacklog {
    private static final long ASK_AGAIN_NANOS = Duration.ofSeconds(2).toNanos();
    private static final byte[] ABSENT = {};

    private final FollowedCall followed;
    private final RepeatedCalls calls;
    private final Runnable wake;
    private final AtomicBoolean changed = new AtomicBoolean();
    private final AtomicReference<@Nullable Reply> arrived;
    private boolean resetOwed;
    private boolean synced;
    private boolean asking = true;
    private boolean over;
    private long answeredAt;

    /** A digest, since an answer can be large. */
    private byte[] shown = ABSENT;

    ServiceBacklog(FollowedCall followed, Reply first, boolean reconnected, RepeatedCalls calls, Runnable wake) {
        this.followed = followed;
        this.arrived = new AtomicReference<>(first);
        this.resetOwed = reconnected;
        this.calls = calls;
        this.wake = wake;
    }

    @Override
    public void changed(String key) {
        changed.set(true);
    }

    @Override
    public void startOver() {
        changed.set(true);
    }

    @Override
    public void writeNext(EventBuffer events) {
        Reply reply = arrived.getAndSet(null);
        if (reply != null) {
            asking = false;
            answeredAt = System.nanoTime();
            if (!FollowedCall.isOutage(reply)) {
                show(reply, events);
            }
        }
        // Not while there is something to write, so that no answer waits in memory for a reader that does not read.
        if (events.size() == 0
                && !asking
                && (changed.getAndSet(false) || System.nanoTime() - answeredAt > ASK_AGAIN_NANOS)) {
            asking = true;
            calls.ask(followed, next -> {
                arrived.set(next);
                wake.run();
            });
        }
    }

    @Override
    public boolean isOver() {
        return over;
    }

    private void show(Reply reply, EventBuffer events) {
        if (resetOwed) {
            resetOwed = false;
            events.reset();
        }
        if (followed.isProblem(reply)) {
            byte[] problem = Problems.body(reply.status(), reply.text());
            if (isNews(problem)) {
                events.problem(problem);
            }
            over = reply.status() < 500;
            return;
        }
        byte[] json = reply.isSuccess() ? json(reply) : null;
        if (isNews(json)) {
            events.row(followed.call().key(), json);
        }
        if (!synced) {
            synced = true;
            events.synced();
        }
    }

    private boolean isNews(byte @Nullable [] json) {
        byte[] before = shown;
        shown = json == null ? ABSENT : JarContents.sha256().digest(json);
        return !Arrays.equals(before, shown);
    }

    /** A plain pipeline may answer with text, and a 204 has no body. */
    private static byte[] json(Reply reply) {
        return reply.json()
                ? reply.body()
                : JsonMapper.shared().writeValueAsBytes(reply.body().length == 0 ? null : reply.text());
    }
}
