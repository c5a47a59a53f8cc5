package dev.jetlane.cluster.supervisor;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;

class GoalRunnerTest {
    @Test
    void aFailureIsExplainedByItsDeepestMessageEvenOnceItIsNoLongerAProblem() {
        var runner = new GoalRunner("topics", new JetJobs(null), Runnable::run, () -> {});

        runner.pursue(
                new Goal.Repeat(1, Duration.ofDays(1), () -> {
                    throw new IllegalStateException("The broker does not answer", new TimeoutException());
                }),
                JobMembers.NONE,
                false);
        assertThat(runner.problem()).contains("The broker does not answer");
        var mended = new Goal.Repeat(2, Duration.ofDays(1), () -> {});
        runner.pursue(mended, JobMembers.NONE, false);
        runner.pursue(mended, JobMembers.NONE, false);

        assertThat(runner.problem()).isEmpty();
        assertThat(runner.explain()).endsWith("its last failure was: The broker does not answer");
    }
}
