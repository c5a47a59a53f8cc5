package dev.jetlane.api.spec;

import dev.jetlane.api.Topic;
import java.util.List;

/** Everything that one jar declares. */
public record DeploymentSpec(List<Topic> topics, List<FoldSpec> folds, List<ServiceSpec> services) {}
