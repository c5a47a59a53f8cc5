package dev.jetlane.dispatcher.directory;

import java.util.List;

/** What one gateway last said: the directory revision that it follows, and its counts by version. */
public record GatewayReport(String gateway, long revision, List<VersionStats> versions) {}
