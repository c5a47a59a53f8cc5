package dev.jetlane.gateway.lifecycle;

/** A deployed application has its own copy of each class, so a test steers it through a system property. */
final class Toggle {
    private Toggle() {}

    static void whileOn(String property, Runnable steps) {
        System.setProperty(property, "true");
        try {
            steps.run();
        } finally {
            System.clearProperty(property);
        }
    }
}
