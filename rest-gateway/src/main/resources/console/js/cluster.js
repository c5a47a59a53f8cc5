// What every page knows about the cluster, read again every two seconds.
import { get } from "./api.js";
import { sum } from "./format.js";

const RATE_MILLIS = 6000;
let eventCounts = [];

export const cluster = { status: null, traffic: [], rollouts: {} };

export async function readCluster() {
  const since = cluster.traffic.at(-1)?.time ?? 0;
  const [status, traffic, rollouts] = await Promise.all([get("/api/status"), get(`/api/traffic?since=${since}`), get("/api/rollouts")]);
  const kept = [...cluster.traffic.filter((sample) => sample.time <= since), ...traffic];
  Object.assign(cluster, { status, rollouts, traffic: kept.filter((sample) => sample.time > kept.at(-1).time - 300_000) });
  const now = performance.now();
  eventCounts = [...eventCounts.filter((each) => each.time > now - RATE_MILLIS), { time: now, views: status.views }];
}

/** Events per second into a view, or null until two readings have been made. */
export function eventRate(view) {
  const [first, last] = [eventCounts[0], eventCounts.at(-1)];
  const events = last.views[view].events - first.views[view]?.events;
  return first !== last && events >= 0 ? (events * 1000) / (last.time - first.time) : null;
}

/** A service's versions in natural order, each with its share, its colour and its traffic now and over time. */
export function versionsOf(service) {
  const versions = Object.entries(cluster.status.services[service].versions)
    .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true }));
  const total = sum(versions, ([, version]) => version.weight);
  return versions.map(([name, version], index) => {
    const history = cluster.traffic.map((sample) => sample.versions.find((each) => each.service === service && each.version === name));
    return { ...version, name, share: version.weight / total || 0, tone: `series-${index % 6}`, history, now: history.at(-1) };
  });
}

export const isActive = (rollout) => rollout?.state === "running" || rollout?.state === "paused";

/** Views and subscriptions that can have dead letters, as {name, count}. */
export const deadLetterOwners = () => [
  ...Object.entries(cluster.status.views).map(([name, view]) => ({ name, count: view.deadLetters })),
  ...cluster.status.subscriptions.map((each) => ({ name: `${each.topic}.${each.name}`, count: each.deadLetters })),
];

/** The topics that others write for a view. It reads those of its own commands only to rebuild. */
export const inputTopics = (view) => view.topics.filter((topic) => !view.commandTopics.includes(topic));
