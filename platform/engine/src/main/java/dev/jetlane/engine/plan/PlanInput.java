package dev.jetlane.engine.plan;

import dev.jetlane.engine.event.AskedCommand;
import dev.jetlane.engine.event.EventReader;
import dev.jetlane.engine.event.Item;
import dev.jetlane.engine.event.ItemReader;
import dev.jetlane.engine.event.SourceRecord;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A topic, and the branches of a plan that read it.
 *
 * @param decided whether it holds the events of the plan's own commands
 */
public record PlanInput<E>(String topic, List<Branch<E>> branches, boolean decided) {
    /** It reads only the events of the command that it names, if it names one. */
    public record Branch<E>(
            ItemReader<? extends E> reader, @Nullable String command) {}

    static <E> PlanInput<E> of(String topic, ItemReader<? extends E> reader) {
        return new PlanInput<>(topic, List.of(new Branch<>(reader, null)), false);
    }

    /** Adds the record's items. With several branches, an item's path begins with the number of its branch. */
    @SuppressWarnings("unchecked") // An item is only read, so an item of a subtype serves.
    public void read(SourceRecord record, EventReader.Reading reading, List<Item<E>> items) {
        var sink = (List<Object>) (List<?>) items;
        if (branches.size() == 1) {
            branches.get(0).reader().read(record, "", reading, sink);
            return;
        }
        String command = record.headers().get(AskedCommand.NAME_HEADER);
        if (decided && branches.stream().noneMatch(branch -> Objects.equals(branch.command(), command))) {
            String reason = "Its header %s names none of the commands whose events are in this topic"
                    .formatted(AskedCommand.NAME_HEADER);
            items.add(new Item.Rejection<>(record, record.partition() % reading.shards(), reason));
        }
        for (int i = 0; i < branches.size(); i++) {
            String path = Integer.toString(i);
            if (decided ? Objects.equals(branches.get(i).command(), command) : record.concerns(path)) {
                branches.get(i).reader().read(record, decided ? "" : path, reading, sink);
            }
        }
    }

    public boolean hasForeignKey(Item.Event<E> event) {
        return branches.get(0).reader().hasForeignKey(event);
    }
}
