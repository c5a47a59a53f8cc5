package dev.jetlane.cli.terminal;

import java.time.Duration;

/** A bar on standard error that is gone when it is closed. It shows only on a terminal, and only for long work. */
public final class Progress implements AutoCloseable {
    private static final int WIDTH = 24;
    private static final long REDRAW_NANOS = Duration.ofMillis(100).toNanos();
    private static final String ERASE_LINE = "\r\033[K";

    /** The launcher tells, since Java cannot ask this of standard error. */
    private final boolean visible = Boolean.getBoolean("jetlane.terminal");

    private final String title;
    private long lastDrawn = System.nanoTime();

    public Progress(String title) {
        this.title = title;
    }

    public void show(double fraction, String detail) {
        if (!visible || System.nanoTime() - lastDrawn < REDRAW_NANOS) {
            return;
        }
        lastDrawn = System.nanoTime();
        double done = Math.max(0, Math.min(1, fraction));
        int filled = (int) (done * WIDTH);
        draw(Terminal.safe("%s [%s%s] %3d%% %s"
                .formatted(title, "#".repeat(filled), "-".repeat(WIDTH - filled), (int) (done * 100), detail)));
    }

    @Override
    public void close() {
        if (visible) {
            draw("");
        }
    }

    private static void draw(String line) {
        System.err.print(ERASE_LINE + line);
        System.err.flush();
    }
}
