package dev.jetlane.api.spec;

import java.time.ZoneId;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What a declaration says about times written with no zone, or as a number. Null where it says nothing. */
public record TimeRules(@Nullable ZoneId zone, @Nullable TimeUnit unit) {
    public static final TimeRules UNDECLARED = new TimeRules(null, null);
}
