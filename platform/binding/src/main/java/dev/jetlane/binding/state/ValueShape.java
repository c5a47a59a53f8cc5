package dev.jetlane.binding.state;

import org.jspecify.annotations.Nullable;

/**
 * How the values of one declared type are stored. Each begins with a tag: null, a reference to a mutable object that was
 * written before, or one of the shape's own variants. Immutable once {@link ShapeFinder} is done.
 *
 * <p>{@code made} is what the owner's constructor put in the field, which a shape may fill in place of a new object.
 */
abstract class ValueShape {
    private static final int NULL = 0;
    private static final int EARLIER = 1;
    private static final int VARIANTS = 2;

    final Class<?> type;

    ValueShape(Class<?> type) {
        this.type = type;
    }

    /** Whether it matters that two references to the value stay references to one object. */
    abstract boolean isMutable(Object value);

    /** Begins with {@link #variant}. */
    abstract void writeValue(Object value, StateOutput out);

    abstract Object readValue(int variant, StateInput in, @Nullable Object made);

    /** Makes a value of this shape from one of another version's classes. */
    abstract Object adoptValue(Object old, @Nullable Object made, Adoption adoption);

    void write(@Nullable Object value, StateOutput out) {
        if (value == null) {
            out.unsigned(NULL);
        } else if (!isMutable(value) || isNew(value, out)) {
            out.enter();
            writeValue(value, out);
            out.leave();
        }
    }

    @Nullable
    Object read(StateInput in, @Nullable Object made) {
        int tag = in.index();
        if (tag == NULL) {
            return null;
        }
        return tag == EARLIER ? in.earlier() : readValue(tag - VARIANTS, in, made);
    }

    @Nullable
    Object adopt(@Nullable Object old, @Nullable Object made, Adoption adoption) {
        if (old == null) {
            return null;
        }
        Object earlier = adoption.resultFor(old);
        return type.isInstance(earlier) ? earlier : adoptValue(old, made, adoption);
    }

    /** Writes a reference where the object is not new. */
    static boolean isNew(Object mutable, StateOutput out) {
        int earlier = out.meet(mutable);
        if (earlier >= 0) {
            out.unsigned(EARLIER);
            out.unsigned(earlier);
        }
        return earlier < 0;
    }

    static void variant(int variant, StateOutput out) {
        out.unsigned(VARIANTS + (long) variant);
    }

    final void requireExactClass(Object value) {
        if (value.getClass() != type) {
            throw new StateFault("holds a %s, which would come back as a %s; declare its own class, or a sealed type"
                    .formatted(StateFault.nameOf(value.getClass()), StateFault.nameOf(type)));
        }
    }
}
