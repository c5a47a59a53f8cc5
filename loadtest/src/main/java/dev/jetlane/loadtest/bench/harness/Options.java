package dev.jetlane.loadtest.bench.harness;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** The {@code --name value} and {@code --flag} words of a command line. */
public final class Options {
    private final Map<String, String> values = new HashMap<>();
    private final Set<String> unread = new TreeSet<>();

    public Options(List<String> words) {
        String name = null;
        for (String word : words) {
            if (word.startsWith("--")) {
                name = word.substring(2);
                values.put(name, "");
                unread.add(name);
            } else if (name == null) {
                throw new IllegalArgumentException("'%s' belongs to no option".formatted(word));
            } else {
                values.put(name, word);
                name = null;
            }
        }
    }

    public boolean flag(String name) {
        unread.remove(name);
        return values.containsKey(name);
    }

    public String text(String name, String fallback) {
        unread.remove(name);
        return values.getOrDefault(name, fallback);
    }

    public int number(String name, int fallback) {
        String text = text(name, String.valueOf(fallback));
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("--%s takes a whole number, not '%s'".formatted(name, text), e);
        }
    }

    /** Refuses options that nothing has read, so that a mistyped one does not pass for a measured one. */
    public void requireAllRead() {
        if (!unread.isEmpty()) {
            throw new IllegalArgumentException("Unknown option --" + String.join(", --", unread));
        }
    }
}
