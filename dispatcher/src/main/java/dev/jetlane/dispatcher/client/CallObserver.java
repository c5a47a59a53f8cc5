package dev.jetlane.dispatcher.client;

import dev.jetlane.dispatcher.message.Call;
import dev.jetlane.dispatcher.message.Reply;

/** Watches a service's live calls, as a rollout does. */
@FunctionalInterface
public interface CallObserver {
    /** Called once for each call that reached a version, failures included, on the thread that replies. Must not block. */
    void finished(Call call, Reply reply, long nanos);
}
