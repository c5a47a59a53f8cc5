package dev.jetlane.engine.operator;

import dev.jetlane.engine.event.EventReader;

/** What all shards of a window share. */
public record WindowRules<E, S>(Folder<E, S> folder, SliceResults<S> results, EventReader<E> reader) {}
