/**
 * Views and windows as Jet jobs: the shell around {@code dev.jetlane.engine}. {@link dev.jetlane.views.Views} is the way
 * in, {@code job} runs a view, {@code log} keeps it in the broker, and {@code rows} serves it.
 */
@NullMarked
package dev.jetlane.views;

import org.jspecify.annotations.NullMarked;
