package dev.jetlane.binding.state;

/** A part of a state that cannot be kept, read or carried over. It learns its field's path on its way up. */
public final class StateFault extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int MAX_PATH_LENGTH = 200;

    private final String path;
    private final String problem;

    /** @param problem goes on from the field's name, as "is transient" does */
    StateFault(String problem) {
        this("", problem);
    }

    private StateFault(String path, String problem) {
        super(
                (path.isEmpty() ? "The state " : "The state's field '%s' ".formatted(path)) + problem,
                null,
                false,
                false);
        this.path = path;
        this.problem = problem;
    }

    StateFault in(String field) {
        return path.length() > MAX_PATH_LENGTH
                ? this
                : new StateFault(path.isEmpty() ? field : field + "." + path, problem);
    }

    static StateFault misfit(Object old, Class<?> type) {
        return new StateFault("holds %s, which does not fit the type %s"
                .formatted(
                        old instanceof Number || old instanceof Enum<?> ? old : "a " + nameOf(old.getClass()),
                        nameOf(type)));
    }

    static String nameOf(Class<?> type) {
        return type.getSimpleName().isEmpty() ? type.getName() : type.getSimpleName();
    }
}
