/**
 * The decisions of one subscription, with no broker, cluster or clock. {@code Ledger} is the way in. {@code ReadAheadBuffer}
 * holds a bounded stretch of the topic and knows what to read next, {@code KeyQueues} keep each key, or each partition, in order, and
 * {@code Leases} say who has what. A {@code LedgerCheckpoint} is all that must outlive an owner. Nothing here is thread-safe.
 */
@NullMarked
package dev.jetlane.messaging.ledger;

import org.jspecify.annotations.NullMarked;
