package dev.jetlane.gateway;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.extension.ExtendWith;

/** Tests on the shared stack, each of which leaves it with no pipeline. */
@ExtendWith(LocalStack.Shared.class)
abstract class PipelineSuite {
    final LocalStack stack;
    final PipelineRig rig;

    PipelineSuite(LocalStack stack) {
        this.stack = stack;
        this.rig = new PipelineRig(stack);
    }

    @AfterEach
    void undeploy() {
        rig.undeployAll();
    }
}
