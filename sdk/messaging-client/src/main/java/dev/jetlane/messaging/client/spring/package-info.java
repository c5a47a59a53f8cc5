/** Spring Boot support: put {@code @JetlaneListener} on a bean's method, and set the gateway's address and a token. */
@NullMarked
package dev.jetlane.messaging.client.spring;

import org.jspecify.annotations.NullMarked;
