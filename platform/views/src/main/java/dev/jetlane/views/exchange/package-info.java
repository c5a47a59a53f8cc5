/**
 * What a view's processors tell one another, and its readers, through the cluster. All of it is made anew when the job
 * starts, so it may be lost.
 */
@NullMarked
package dev.jetlane.views.exchange;

import org.jspecify.annotations.NullMarked;
