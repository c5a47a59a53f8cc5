package com.example.jar;

import java.io.Serializable;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;

/** What a user's jar might hold. */
public final class Values implements Function<List<String>, List<Object>> {
    enum Size {
        SMALL {},
        LARGE
    }

    record Plain(String one, String other, Size size, Instant time) {}

    record Marked(String one, String other, long number, Long boxed, Plain inside) implements Serializable {}

    record Nested(List<Plain> items, Marked marked, Bean bean) {}

    static final class Bean {
        String text;

        @Override
        public boolean equals(Object other) {
            return other instanceof Bean bean && text.equals(bean.text);
        }

        @Override
        public int hashCode() {
            return text.hashCode();
        }
    }

    /** An object of each kind, made of two texts. */
    @Override
    public List<Object> apply(List<String> texts) {
        var plain =
                new Plain(texts.get(0), texts.get(1), Size.values()[texts.get(0).length() % 2], Instant.EPOCH);
        var marked = new Marked(texts.get(0), texts.get(1), 1000, 1000L, plain);
        var bean = new Bean();
        bean.text = texts.get(0);
        return List.of(plain, marked, bean, plain.size(), new Nested(List.of(plain), marked, bean));
    }
}
