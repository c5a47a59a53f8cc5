/**
 * What is deployed and routed, as a signed log in the broker that every member and gateway follows.
 *
 * <p>Each record carries the revision that it makes. One whose revision is not the next is ignored, which gives writers
 * compare-and-set and makes a replayed record harmless. The topic is never compacted, since a forged record could then
 * erase a genuine one that has the same key.
 */
@NullMarked
package dev.jetlane.cluster.control;

import org.jspecify.annotations.NullMarked;
