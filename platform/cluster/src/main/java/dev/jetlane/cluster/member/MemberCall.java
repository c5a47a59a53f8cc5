package dev.jetlane.cluster.member;

import java.io.Serializable;

/** Work that one of a member's {@link MemberServices} does for a gateway. It and its result travel by Java serialization. */
@FunctionalInterface
public interface MemberCall<S, T> extends Serializable {
    T run(S service);
}
