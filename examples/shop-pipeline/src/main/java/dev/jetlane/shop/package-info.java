/** The beer shop: the latest stock level of each beer and the latest state of each order, each with a service. */
@NullMarked
package dev.jetlane.shop;

import org.jspecify.annotations.NullMarked;
