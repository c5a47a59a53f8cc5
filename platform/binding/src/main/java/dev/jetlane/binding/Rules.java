package dev.jetlane.binding;

import dev.jetlane.api.spec.TimeRules;
import java.util.concurrent.TimeUnit;

/** How values are read. JSON that came from a user is refused where a value would mislead. */
record Rules(TimeRules times, boolean fromUser) {
    static final Rules ROWS = new Rules(new TimeRules(null, TimeUnit.MILLISECONDS), false);
}
