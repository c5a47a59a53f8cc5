package dev.jetlane.cluster.supervisor;

/** What a goal was pursued for. When it changes, the goal is pursued again. */
record GoalInputs(Class<? extends Goal> kind, Object inputs, JobMembers members) {}
