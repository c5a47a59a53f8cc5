/**
 * The dispatcher for Spring Boot applications, with the names and properties of
 * {@code spring-hazelcast-pipeline-dispatcher}. Only this package needs Spring.
 */
@NullMarked
package dev.jetlane.dispatcher.spring;

import org.jspecify.annotations.NullMarked;
