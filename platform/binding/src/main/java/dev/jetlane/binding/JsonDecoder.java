package dev.jetlane.binding;

import dev.jetlane.api.Decoder;

/** A decoder that is given JSON, also for records in a registered schema. Any other gets a record's own bytes. */
@FunctionalInterface
public interface JsonDecoder<E> extends Decoder<E> {}
