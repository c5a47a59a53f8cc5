package dev.jetlane.views;

/** A row may be missing only because the view is being restored. Ask again shortly. */
public final class ViewRestoring extends RuntimeException {
    private static final long serialVersionUID = 1;

    ViewRestoring(ViewId view) {
        super("View '%s' is being restored".formatted(view.name()), null, false, false);
    }
}
