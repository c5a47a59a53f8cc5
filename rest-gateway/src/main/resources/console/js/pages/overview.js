import { cluster, deadLetterOwners, eventRate, versionsOf } from "../cluster.js";
import { h } from "../dom.js";
import { compact, count, plural, rate, sum } from "../format.js";
import { badge, card, dot, heading, notice, stateBadge, table, tile } from "../parts.js";
import { flow } from "./flow.js";

export const overviewPage = () => ({
  title: "Overview",
  render() {
    const { status } = cluster;
    return [
      heading("Overview", `Namespace ${status.namespace}`, badge(status.ready ? "good" : "warn", [dot(), status.ready ? "Ready" : "Not ready"])),
      status.waitingFor.map((reason) => notice("warn", `Waiting: ${reason}`)),
      tiles(status),
      card("flow", "Flow", null, flow(status)),
      pipelines(status),
      members(status),
    ];
  },
});

function tiles({ services, views }) {
  const traffic = Object.keys(services).flatMap(versionsOf).map((version) => version.now);
  const errors = sum(traffic, (now) => now?.errorRate);
  const all = Object.values(views);
  const topics = new Set(all.flatMap((view) => view.topics));
  const dead = sum(deadLetterOwners(), (owner) => owner.count);
  return h("div.columns.tiles", { "data-key": "tiles" },
    tile("Requests", rate(sum(traffic, (now) => now?.rate)), `to ${plural(Object.keys(services).length, "service")}`),
    tile("Errors", rate(errors), "status 500 and above", errors > 0 && "bad"),
    tile("Events", rate(eventsRead(views)), `from ${plural(topics.size, "topic")}`),
    tile("Rows", compact(sum(all, (view) => view.rows)), `in ${plural(all.length, "view")}`),
    tile("Lag", all.some((view) => view.lag < 0) ? "–" : count(sum(all, (view) => view.lag)), "events not yet read"),
    tile("Dead letters", count(dead), "set aside, for replay", dead > 0 && "warn"));
}

/** Counts no topic twice. Views count all their topics together, so one that overlaps a wider view is left out. */
function eventsRead(views) {
  const counted = new Set();
  let total = 0;
  for (const [name, { topics }] of Object.entries(views).sort(([, a], [, b]) => b.topics.length - a.topics.length)) {
    if (topics.length === 0 || topics.some((topic) => counted.has(topic))) continue;
    topics.forEach((topic) => counted.add(topic));
    total += eventRate(name) ?? 0;
  }
  return total;
}

function pipelines(status) {
  const versions = Object.entries(status.pipelines)
    .flatMap(([name, pipeline]) => Object.values(pipeline.versions).map((version) => ({ name, ...version })));
  const known = (figure) => (figure < 0 ? "–" : count(figure));
  return versions.length > 0 && card("pipelines", "Jet pipelines", null,
    table([
      { title: "Pipeline", cell: (one) => `${one.name} ${one.version}` },
      { title: "State", cell: (one) => stateBadge(one.state) },
      { title: "Lag", number: true, cell: (one) => known(one.lag) },
      { title: "Dead letters", number: true, cell: (one) => known(one.deadLetters) },
      { title: "Problem", cell: (one) => one.problem ?? "" },
    ], versions, (one) => `${one.name} ${one.version}`));
}

const members = ({ members, gateways, broker }) =>
  card("members", "Members",
    [
      badge("quiet", plural(gateways, "gateway")),
      badge(broker.reachable ? "quiet" : "bad", `Broker ${broker.address}${broker.reachable ? "" : " is unreachable"}`),
    ],
    table([
      { title: "Address", cell: (member) => h("span.row", dot("good"), member.address) },
      { title: "Role", cell: (member) => (member === members[0] ? "Master" : "Member") },
      { title: "Process", number: true, cell: (member) => member.pid },
    ], members));
