package dev.jetlane.api;

/** The entry point of a deployed jar: a public class with a constructor that takes no arguments. */
public interface Application {
    /**
     * Declares what the jar runs. Called at deploy time and again on every member, so it must declare the same things
     * each time and start nothing itself.
     */
    void declare(Deployment deployment);
}
