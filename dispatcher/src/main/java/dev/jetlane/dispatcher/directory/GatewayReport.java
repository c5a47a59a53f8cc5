package dev.jetlane.dispatcher.directory;

import java.util.List;

/**
 * What one gateway last said: the directory revision that it follows, and its counts by version.
 *
 * @param at when, in milliseconds of that gateway's monotonic clock
 */
public record GatewayReport(String gateway, long at, long revision, List<VersionStats> versions) {}
