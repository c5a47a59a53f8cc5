package dev.jetlane.binding.state;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Spliterator;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CopyOnWriteArraySet;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The JDK's collections and maps that can be made again. Their positions are stored data, so add at the end only. */
@SuppressWarnings("JdkObsolete") // Applications may keep any of them.
enum ContainerKind {
    ARRAY_LIST,
    LINKED_HASH_SET,
    LINKED_HASH_MAP,
    ARRAY_DEQUE,
    TREE_SET,
    TREE_MAP,
    HASH_SET,
    HASH_MAP,
    ACCESS_ORDER_MAP,
    LINKED_LIST,
    PRIORITY_QUEUE,
    ENUM_SET,
    ENUM_MAP,
    VECTOR,
    STACK,
    CONCURRENT_HASH_MAP,
    CONCURRENT_HASH_SET,
    SKIP_LIST_MAP,
    SKIP_LIST_SET,
    CONCURRENT_QUEUE,
    CONCURRENT_DEQUE,
    COPY_ON_WRITE_LIST,
    COPY_ON_WRITE_SET,
    FIXED_SIZE_LIST,
    UNMODIFIABLE_LIST,
    UNMODIFIABLE_SET,
    UNMODIFIABLE_MAP,
    UNMODIFIABLE_SORTED_SET,
    UNMODIFIABLE_SORTED_MAP;

    private static final ContainerKind[] ALL = values();
    private static final Map<Class<?>, ContainerKind> BY_CLASS = new HashMap<>();

    static {
        for (ContainerKind kind : ALL) {
            BY_CLASS.putIfAbsent(
                    kind.finish(kind.start(null, 0, TimeUnit.class)).getClass(), kind);
        }
        ARRAY_LIST.also(new ArrayList<>().subList(0, 0));
        ENUM_SET.also(EnumSet.noneOf(Character.UnicodeScript.class));
        UNMODIFIABLE_LIST.also(
                List.of(),
                List.of(0),
                List.of(0, 1, 2).subList(0, 1),
                Collections.emptyList(),
                Collections.singletonList(0),
                Collections.nCopies(2, 0),
                Collections.unmodifiableList(new ArrayList<>()),
                Collections.unmodifiableList(new LinkedList<>()),
                Collections.unmodifiableCollection(new ArrayList<>()));
        UNMODIFIABLE_SET.also(Set.of(), Set.of(0), Collections.emptySet(), Collections.singleton(0));
        UNMODIFIABLE_MAP.also(Map.of(), Map.of(0, 0), Collections.emptyMap(), Collections.singletonMap(0, 0));
        UNMODIFIABLE_SORTED_SET.also(Collections.unmodifiableSortedSet(new TreeSet<>()), Collections.emptySortedSet());
        UNMODIFIABLE_SORTED_MAP.also(Collections.unmodifiableSortedMap(new TreeMap<>()), Collections.emptySortedMap());
    }

    private void also(Object... samples) {
        Stream.of(samples).forEach(sample -> BY_CLASS.put(sample.getClass(), this));
    }

    static ContainerKind at(int position) {
        return ALL[position];
    }

    /** By the class alone, so a map in access order is given as {@link #LINKED_HASH_MAP}. */
    static @Nullable ContainerKind of(Class<?> type) {
        return BY_CLASS.get(type);
    }

    /** A linked map does not tell its order, but a clone of it shows it. */
    ContainerKind refinedBy(Object container) {
        if (this != LINKED_HASH_MAP) {
            return this;
        }
        Map<@Nullable Object, @Nullable Object> trial = asMap(((LinkedHashMap<?, ?>) container).clone());
        trial.clear();
        trial.put(true, null);
        trial.put(false, null);
        trial.put(true, null);
        return Boolean.TRUE.equals(trial.keySet().iterator().next()) ? this : ACCESS_ORDER_MAP;
    }

    /** Whether {@link #start} gives the container itself. */
    boolean isFilledInPlace() {
        return compareTo(FIXED_SIZE_LIST) < 0;
    }

    /** Whether the order of iteration depends on the size of a hash table. */
    boolean hasTable() {
        return this == HASH_SET || this == HASH_MAP;
    }

    /** The binary logarithm of the table's size, which shows in how often a spliterator can halve it. */
    static int tableBits(Object hashed) {
        Spliterator<?> table = (hashed instanceof Map<?, ?> map ? map.keySet() : (Set<?>) hashed).spliterator();
        int bits = 0;
        while (table.trySplit() != null) {
            bits++;
        }
        return bits;
    }

    static boolean isSorted(Object container) {
        return container instanceof SortedSet<?>
                || container instanceof SortedMap<?, ?>
                || container instanceof PriorityQueue<?>;
    }

    static @Nullable Comparator<?> comparatorOf(Object container) {
        if (container instanceof SortedSet<?> set) {
            return set.comparator();
        }
        if (container instanceof SortedMap<?, ?> map) {
            return map.comparator();
        }
        if (container instanceof PriorityBlockingQueue<?> queue) {
            return queue.comparator();
        }
        return container instanceof PriorityQueue<?> queue ? queue.comparator() : null;
    }

    /** An empty container to add the elements to, in the order in which they were met. */
    @SuppressWarnings({"unchecked", "rawtypes"}) // The class of an enum is known only at run time.
    Object start(@Nullable Comparator<?> order, int tableBits, Class<?> elementType) {
        int table = tableBits == 0 ? 16 : 1 << tableBits;
        return switch (this) {
            case ARRAY_LIST, FIXED_SIZE_LIST, UNMODIFIABLE_LIST -> new ArrayList<>();
            case LINKED_HASH_SET, UNMODIFIABLE_SET -> new LinkedHashSet<>();
            case LINKED_HASH_MAP, UNMODIFIABLE_MAP -> new LinkedHashMap<>();
            case TREE_SET, UNMODIFIABLE_SORTED_SET -> new TreeSet<>(order);
            case TREE_MAP, UNMODIFIABLE_SORTED_MAP -> new TreeMap<>(order);
            case ARRAY_DEQUE -> new ArrayDeque<>();
            case HASH_SET -> new HashSet<>(table);
            case HASH_MAP -> new HashMap<>(table);
            case ACCESS_ORDER_MAP -> new LinkedHashMap<>(table, 0.75f, true);
            case LINKED_LIST -> new LinkedList<>();
            case PRIORITY_QUEUE -> new PriorityQueue<>(order);
            case ENUM_SET -> EnumSet.noneOf((Class) elementType);
            case ENUM_MAP -> new EnumMap(elementType);
            case VECTOR -> new Vector<>();
            case STACK -> new Stack<>();
            case CONCURRENT_HASH_MAP -> new ConcurrentHashMap<>();
            case CONCURRENT_HASH_SET -> ConcurrentHashMap.newKeySet();
            case SKIP_LIST_MAP -> new ConcurrentSkipListMap<>(order);
            case SKIP_LIST_SET -> new ConcurrentSkipListSet<>(order);
            case CONCURRENT_QUEUE -> new ConcurrentLinkedQueue<>();
            case CONCURRENT_DEQUE -> new ConcurrentLinkedDeque<>();
            case COPY_ON_WRITE_LIST -> new CopyOnWriteArrayList<>();
            case COPY_ON_WRITE_SET -> new CopyOnWriteArraySet<>();
        };
    }

    Object finish(Object filled) {
        return switch (this) {
            case FIXED_SIZE_LIST -> Arrays.asList(((List<?>) filled).toArray());
            case UNMODIFIABLE_LIST -> ((List<?>) filled).stream().toList();
            case UNMODIFIABLE_SET -> Collections.unmodifiableSet((Set<?>) filled);
            case UNMODIFIABLE_MAP -> Collections.unmodifiableMap((Map<?, ?>) filled);
            case UNMODIFIABLE_SORTED_SET -> Collections.unmodifiableNavigableSet((NavigableSet<?>) filled);
            case UNMODIFIABLE_SORTED_MAP -> Collections.unmodifiableNavigableMap((NavigableMap<?, ?>) filled);
            default -> filled;
        };
    }

    @SuppressWarnings("unchecked") // Its shape gives it elements of its declared type.
    static Collection<@Nullable Object> asCollection(Object container) {
        return (Collection<@Nullable Object>) container;
    }

    @SuppressWarnings("unchecked") // Likewise.
    static Map<@Nullable Object, @Nullable Object> asMap(Object container) {
        return (Map<@Nullable Object, @Nullable Object>) container;
    }

    static int sizeOf(Object container) {
        return container instanceof Map<?, ?> map ? map.size() : ((Collection<?>) container).size();
    }

    static Object cleared(Object container) {
        if (container instanceof Map<?, ?> map) {
            map.clear();
        } else {
            ((Collection<?>) container).clear();
        }
        return container;
    }
}
