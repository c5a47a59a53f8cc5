package dev.jetlane.messaging.client;

/** What a {@link Worker} does with each message. Returning acknowledges it; throwing asks for it again later. */
@FunctionalInterface
public interface MessageHandler {
    void handle(Message message) throws Exception;
}
