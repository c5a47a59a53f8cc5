/** Orders, stock and revenue. docs/online-shop.md walks through it. */
@NullMarked
package dev.jetlane.onlineshop;

import org.jspecify.annotations.NullMarked;
