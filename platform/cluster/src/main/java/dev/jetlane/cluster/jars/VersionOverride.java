package dev.jetlane.cluster.jars;

import java.lang.reflect.RecordComponent;
import java.util.HashSet;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Gives declarations the version that a deploy names, in place of their own. */
public final class VersionOverride {

    private VersionOverride() {}

    /** A copy of a record that has the component {@code version}, as every kind of declaration does. */
    @SuppressWarnings("unchecked") // The copy is made by the declaration's own constructor.
    public static <D> D of(D declaration, @Nullable String version) {
        if (version == null) {
            return declaration;
        }
        RecordComponent[] components = declaration.getClass().getRecordComponents();
        Class<?>[] types = new Class<?>[components.length];
        Object[] values = new Object[components.length];
        try {
            for (int i = 0; i < components.length; i++) {
                types[i] = components[i].getType();
                values[i] = components[i].getName().equals("version")
                        ? version
                        : components[i].getAccessor().invoke(declaration);
            }
            return (D) declaration.getClass().getConstructor(types).newInstance(values);
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    "Cannot copy a " + declaration.getClass().getSimpleName(), e);
        }
    }

    /** Throws {@link IllegalArgumentException} where two declarations would become one. */
    static <D> List<D> ofAll(List<D> declarations, Function<D, String> name, @Nullable String version) {
        var names = new HashSet<String>();
        for (D declaration : declarations) {
            if (version != null && !names.add(name.apply(declaration))) {
                throw new IllegalArgumentException(
                        "The jar declares several versions of '%s', which cannot all be %s; deploy it without --version"
                                .formatted(name.apply(declaration), version));
            }
        }
        return declarations.stream()
                .map(declaration -> of(declaration, version))
                .toList();
    }
}
