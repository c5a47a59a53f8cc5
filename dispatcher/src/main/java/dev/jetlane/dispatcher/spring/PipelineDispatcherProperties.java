package dev.jetlane.dispatcher.spring;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings under {@code hazelcast.pipeline.dispatcher}, each written with underscores or hyphens.
 *
 * @param embedHazelcast whether to start a member in this process, and not a client
 * @param hazelcastConfigFile a Hazelcast file for that member or client, XML or YAML
 * @param clusterName used where there is no such file
 * @param members likewise: where the cluster is, as {@code host:port}
 * @param port likewise: the embedded member's port on loopback
 */
@ConfigurationProperties("hazelcast.pipeline.dispatcher")
public record PipelineDispatcherProperties(
        @DefaultValue("10000") long requestTimeoutMs,
        boolean embedHazelcast,
        @Nullable String hazelcastConfigFile,
        @DefaultValue("jetlane") String clusterName,
        @DefaultValue List<String> members,
        @DefaultValue("5701") int port) {}
