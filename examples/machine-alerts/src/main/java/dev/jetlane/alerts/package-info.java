/** Alerts and averages for the machine shop. docs/machine-alerts.md walks through it. */
@NullMarked
package dev.jetlane.alerts;

import org.jspecify.annotations.NullMarked;
