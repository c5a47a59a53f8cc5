/**
 * Both ends of request and response over Hazelcast maps. This package holds what the two ends share: the names and
 * settings of the maps. {@code client} sends requests, {@code job} is the Jet job that answers them, {@code handler} runs
 * an application's code, {@code message} is what travels between them, and {@code spring} serves Spring Boot.
 */
@NullMarked
package dev.jetlane.dispatcher;

import org.jspecify.annotations.NullMarked;
