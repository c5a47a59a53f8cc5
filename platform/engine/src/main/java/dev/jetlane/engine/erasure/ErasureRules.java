package dev.jetlane.engine.erasure;

import dev.jetlane.binding.Unreadable;
import dev.jetlane.engine.event.Keys;
import java.util.List;
import java.util.regex.Pattern;

/** What cannot be erased, in the same words on a gateway and in the test kit. */
public final class ErasureRules {

    private static final Pattern ROW_OF_WINDOW = Pattern.compile("[^/]+/\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z");

    private ErasureRules() {}

    /**
     * Throws {@link IllegalArgumentException} for a key that would silently erase nothing.
     *
     * @param windowed whether the view's rows are a window's results
     */
    public static void requireKey(String key, boolean windowed) {
        try {
            Keys.requireUsable(key);
        } catch (Unreadable e) {
            throw new IllegalArgumentException(e.reason(), e);
        }
        if (windowed && ROW_OF_WINDOW.matcher(key).matches()) {
            throw new IllegalArgumentException(
                    "That is the key of one of a window's rows; give the events' key, without the time, which erases all of its rows");
        }
    }

    /** Why a view that is built on views has nothing of its own to erase. */
    public static String followsSources(String view, List<String> sources) {
        return "The view '%s' is built on %s, and would make the row again; erase the key there"
                .formatted(view, String.join(" and ", sources));
    }
}
