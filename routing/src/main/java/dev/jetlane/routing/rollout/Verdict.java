package dev.jetlane.routing.rollout;

/** What the evidence says about a stage, with the reason in words for the user. */
public record Verdict(Result result, String reason) {
    public enum Result {
        WAIT,
        PASS,
        FAIL
    }

    static Verdict waiting(String reason) {
        return new Verdict(Result.WAIT, reason);
    }

    static Verdict pass(String reason) {
        return new Verdict(Result.PASS, reason);
    }

    static Verdict fail(String reason) {
        return new Verdict(Result.FAIL, reason);
    }
}
