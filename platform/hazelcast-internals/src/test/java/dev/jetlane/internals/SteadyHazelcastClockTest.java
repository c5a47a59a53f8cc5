package dev.jetlane.internals;

import static org.assertj.core.api.Assertions.assertThat;

import com.hazelcast.internal.util.Clock;
import java.lang.reflect.Method;
import org.junit.jupiter.api.Test;

class SteadyHazelcastClockTest {
    @Test
    void hazelcastTakesTheInstalledClock() throws ReflectiveOperationException {
        SteadyHazelcastClock.install();

        // What its static initialiser calls, which other tests have run by now.
        Method create = Clock.class.getDeclaredMethod("createClock");
        create.setAccessible(true);
        assertThat(create.invoke(null)).isInstanceOf(SteadyHazelcastClock.class);
    }
}
