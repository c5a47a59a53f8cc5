/** What consumers and a subscription's owner say to each other. Applications do not need it. */
@NullMarked
package dev.jetlane.messaging.client.protocol;

import org.jspecify.annotations.NullMarked;
