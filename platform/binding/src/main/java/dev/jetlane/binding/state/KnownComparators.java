package dev.jetlane.binding.state;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The comparators that can be found again by a name: the JDK's own, the constants of a state's classes and of the classes
 * around them, and the reverse of each. Number 0 is natural order.
 */
final class KnownComparators {
    private final List<String> names = new ArrayList<>();
    private final List<Comparator<?>> comparators = new ArrayList<>();

    KnownComparators() {
        add("natural", Comparator.<String>naturalOrder());
        add("caseInsensitive", String.CASE_INSENSITIVE_ORDER);
    }

    void addConstantsOf(Class<?> type) {
        for (Class<?> owner = type; owner != null; owner = owner.getEnclosingClass()) {
            Field[] fields = owner.getDeclaredFields();
            Arrays.sort(fields, Comparator.comparing(Field::getName));
            for (Field field : fields) {
                String name = owner.getSimpleName() + "." + field.getName();
                if (Modifier.isStatic(field.getModifiers())
                        && Modifier.isFinal(field.getModifiers())
                        && Comparator.class.isAssignableFrom(field.getType())
                        && field.trySetAccessible()
                        && StateField.valueOf(field, null) instanceof Comparator<?> constant
                        && !isKnown(constant)) {
                    add(name, constant);
                }
            }
        }
    }

    private void add(String name, Comparator<?> comparator) {
        names.addAll(List.of(name, name + " reversed"));
        comparators.addAll(List.of(comparator, Collections.reverseOrder(comparator)));
    }

    List<String> names() {
        return names;
    }

    boolean isKnown(@Nullable Comparator<?> comparator) {
        return comparator == null || comparators.contains(comparator);
    }

    int numberOf(@Nullable Comparator<?> comparator) {
        int index = comparator == null ? -1 : comparators.indexOf(comparator);
        if (comparator != null && index < 0) {
            throw new StateFault("is sorted by a comparator that cannot be found again; make the collection in its"
                    + " class's constructor, or keep the comparator in a static final field of that class");
        }
        return index + 1;
    }

    @Nullable
    Comparator<?> at(int number) {
        return number == 0 ? null : comparators.get(number - 1);
    }

    /** This version's comparator of the name that another version has for one of its own. */
    @Nullable
    Comparator<?> namesakeOf(@Nullable Comparator<?> comparator, KnownComparators old) {
        if (comparator == null) {
            return null;
        }
        int index = old.isKnown(comparator) ? names.indexOf(old.names.get(old.numberOf(comparator) - 1)) : -1;
        if (index < 0) {
            throw new StateFault("is sorted by a comparator that the new version does not have");
        }
        return comparators.get(index);
    }
}
