package dev.jetlane.cluster.supervisor;

/** What a goal was pursued for. When it changes, the goal is pursued again. */
record Situation(Class<? extends Goal> kind, Object inputs, Roster members) {}
