package dev.jetlane.gateway.tokens;

/** What has become of a token since it was let in. */
public enum Validity {
    VALID,

    /** This gateway has been out of touch, so it may have missed a revocation. */
    UNCONFIRMED,

    /** Expired or revoked, for good. */
    ENDED
}
