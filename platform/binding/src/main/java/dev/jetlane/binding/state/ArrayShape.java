package dev.jetlane.binding.state;

import java.lang.reflect.Array;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An array. Those of bytes, doubles and longs are common and long, so they are not boxed on the way. */
final class ArrayShape extends ValueShape {
    private final ValueShape element;

    ArrayShape(Class<?> type, ValueShape element) {
        super(type);
        this.element = element;
    }

    @Override
    boolean isMutable(Object value) {
        return true;
    }

    @Override
    void writeValue(Object array, StateOutput out) {
        variant(0, out);
        if (array instanceof byte[] bytes) {
            out.block(bytes);
            return;
        }
        int length = Array.getLength(array);
        out.unsigned(length);
        if (array instanceof double[] doubles) {
            for (double number : doubles) {
                out.real(number);
            }
        } else if (array instanceof long[] longs) {
            for (long number : longs) {
                out.signed(number);
            }
        } else {
            for (int i = 0; i < length; i++) {
                element.write(Array.get(array, i), out);
            }
        }
    }

    @Override
    Object readValue(int variant, StateInput in, @Nullable Object made) {
        if (type == byte[].class) {
            return in.meet(in.block());
        }
        int length = in.count();
        Object array = in.meet(ofLength(length, made));
        for (int i = 0; i < length; i++) {
            if (array instanceof double[] doubles) {
                doubles[i] = in.real();
            } else if (array instanceof long[] longs) {
                longs[i] = in.signed();
            } else {
                Array.set(array, i, element.read(in, null));
            }
        }
        return array;
    }

    @Override
    Object adoptValue(Object old, @Nullable Object made, Adoption adoption) {
        List<?> elements = ContainerShape.elementsOf(old, type);
        Object array = adoption.remember(old, ofLength(elements.size(), made));
        for (int i = 0; i < elements.size(); i++) {
            Array.set(array, i, element.adopt(elements.get(i), null, adoption));
        }
        return array;
    }

    private Object ofLength(int length, @Nullable Object made) {
        return made != null && Array.getLength(made) == length
                ? made
                : Array.newInstance(type.getComponentType(), length);
    }
}
