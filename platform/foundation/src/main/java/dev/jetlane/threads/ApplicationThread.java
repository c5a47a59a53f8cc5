package dev.jetlane.threads;

/** A daemon thread that runs one deployed version's code, so that what it logs can be told from the platform's own. */
public final class ApplicationThread extends Thread {
    private final String label;

    /** The label is a name and a version; the role starts the thread's name. */
    public ApplicationThread(String role, String label, ClassLoader code, Runnable work) {
        super(work, role + " " + label);
        this.label = label;
        setDaemon(true);
        setContextClassLoader(code);
    }

    public String label() {
        return label;
    }
}
