package dev.jetlane.binding;

/** Matches field names as people write them: {@code serialNum}, {@code Serial Num} and {@code SERIAL_NUM} are one. */
public final class FieldNames {
    private FieldNames() {}

    /** Whether two plain names match. Names with no letter or digit, such as {@code #} and {@code %}, never do. */
    public static boolean isMatch(String plain, String other) {
        return !plain.isEmpty() && plain.equals(other);
    }

    /** Equal for names that differ only in letter case, spaces and punctuation. */
    public static String plain(String name) {
        var plain = new StringBuilder(name.length());
        for (int i = 0; i < name.length(); i++) {
            char letter = name.charAt(i);
            if (Character.isLetterOrDigit(letter)) {
                plain.append(Character.toLowerCase(letter));
            }
        }
        return plain.toString();
    }
}
