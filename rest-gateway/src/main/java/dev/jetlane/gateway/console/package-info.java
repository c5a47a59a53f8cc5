/**
 * What the console needs beside the ordinary API: its files, signing in, and the recent traffic for its charts. The
 * pages themselves are plain modules in {@code src/main/resources/console}, with {@code openapi.json}.
 */
@NullMarked
package dev.jetlane.gateway.console;

import org.jspecify.annotations.NullMarked;
