package dev.jetlane.messaging.client.spring;

import dev.jetlane.messaging.client.Mode;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Calls a bean's method with each message of a subscription, which is created if it is missing. Returning acknowledges
 * the message; throwing asks for it again later.
 *
 * <p>The method takes a {@code Message}, a {@code String}, a {@code byte[]}, or any type to read the JSON value into,
 * and may take the {@code Message} as a second parameter. Texts may hold placeholders such as {@code ${orders.topic}}.
 */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface JetlaneListener {
    String topic();

    String subscription();

    Mode mode() default Mode.SHARED;

    /** Where a new subscription starts: {@code earliest}, {@code latest} or a time. */
    String from() default "latest";

    /** How many consumers this process runs, each on its own thread. */
    int concurrency() default 1;
}
