package dev.jetlane.dispatcher.handler;

/** Something that a handler needs is away for now. A GET is tried again until its deadline, and then answers 503. */
public final class Unavailable extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Unavailable(String detail) {
        super(detail, null, false, false);
    }
}
