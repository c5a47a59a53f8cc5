// The diagram from topics, through views and subscriptions, to service versions and the topics that views write.
import { url } from "../api.js";
import { cluster, eventRate, inputTopics, isActive, versionsOf } from "../cluster.js";
import { h } from "../dom.js";
import { count, percent, plural, rate, sum } from "../format.js";
import { badge, bar, dot, empty, icon, toneOf } from "../parts.js";

const LINE = 21;
const PADDING = 20;
const GAP = 10;

// A node is {kind, name, href, mark, lines, busy, links}: its links are nodes of the middle lane. Laying out adds y.
// One of the middle lane also has the names of its topics and source views, and its outputs as {name, holds}.
export function flow({ views, services, subscriptions }) {
  const viewNodes = new Map(Object.entries(views).map(([name, view]) => [name, viewNode(name, view)]));
  const serviceNodes = Object.keys(services).map((name) => serviceNode(name, viewNodes));
  const readers = [...new Set([...serviceNodes.flatMap((node) => node.links), ...viewNodes.values()]), ...subscriptions.map(subscriptionNode)];
  if (readers.length + serviceNodes.length === 0) return empty("No view or service is deployed yet. Try ", h("code", "jetlane deploy JAR"), ".");

  const topics = [...new Set(readers.flatMap((node) => node.topics))]
    .map((name) => topicNode(name, readers.filter((node) => node.topics.includes(name))));
  const sourcesOf = (node) => node.sources.map((name) => viewNodes.get(name)).filter(Boolean);
  const middle = sourcesFirst([...topics.flatMap((topic) => topic.links), ...readers], sourcesOf);
  const results = middle.flatMap((node) => node.outputs.map((output) => outputNode(node, output)));
  const last = [...serviceNodes, ...results];
  const style = { height: `${Math.max(place(middle), place(topics), place(last))}px` };
  const lane = (nodes) => h("div.lane", { style }, nodes.map(draw));
  const wires = (paths) => h("svg.wires", { style, viewBox: `0 0 100 ${parseFloat(style.height)}`, preserveAspectRatio: "none", "aria-hidden": "true" }, paths);

  return h("div.scroll", h("div.flow",
    ["Topics", "", "Views and subscriptions", "", "Services and results"].map((title) => h(title ? "h3" : "span", title)),
    lane(topics),
    wires([
      topics.map((topic) => topic.links.map((reader) => wire(topic, reader, reader.busy))),
      middle.map((view) => sourcesOf(view).map((source) => arc(source, view))),
    ]),
    lane(middle),
    wires(last.map((node) => node.links.map((view) => wire(view, node, node.busy)))),
    lane(last)));
}

const facts = (...words) => h("div.line.muted.small.clip", words.join(" · "));

/** Each node once, and a view directly below the last of those that it is built on. */
function sourcesFirst(nodes, sourcesOf) {
  const ordered = new Set();
  const add = (node) => {
    if (ordered.has(node) || !sourcesOf(node).every((source) => ordered.has(source))) return;
    ordered.add(node);
    nodes.filter((other) => sourcesOf(other).includes(node)).forEach(add);
  };
  nodes.forEach(add);
  return [...ordered];
}

function viewNode(name, view) {
  const { kind, sources, commandTopics, resultTopic, state, rows, lag, timers, version } = view;
  const events = eventRate(name);
  const roles = [
    sources.length > 0 && `built on ${sources.join(", ")}`,
    commandTopics.length > 0 && "decides commands",
    timers > 0 && `${plural(timers, "timer")} waiting`,
  ].filter(Boolean);
  return {
    kind, name, sources, topics: inputTopics(view), href: url`#/views/${name}`, busy: events > 0, links: [],
    // A view's count is that of all its topics together.
    topicRate: view.topics.length === 1 ? events : null,
    outputs: [
      ...commandTopics.map((topic) => ({ name: topic, holds: "commands' events" })),
      ...(resultTopic ? [{ name: resultTopic, holds: kind === "view" ? "changed rows" : "window results" }] : []),
    ],
    mark: state === "running" ? dot("good") : badge(toneOf(state), state),
    lines: [facts(version, kind === "view" ? plural(rows, "row") : "window", `lag ${count(lag)}`), ...(roles.length > 0 ? [facts(...roles)] : [])],
  };
}

const subscriptionNode = ({ name, topic, mode, consumers, backlog, leased, missed, problem }) => ({
  kind: "subscription", name, topics: [topic], sources: [], outputs: [], href: "#/subscriptions", busy: leased > 0, links: [],
  mark: problem ? badge("bad", "failing") : missed > 0 ? badge("warn", `${count(missed)} missed`) : dot(consumers.length > 0 ? "good" : "quiet"),
  lines: [facts(mode, plural(consumers.length, "consumer"), `backlog ${count(backlog)}`)],
});

function topicNode(name, links) {
  const events = links.find((node) => node.topicRate != null)?.topicRate;
  return { kind: "topic", name, links, lines: [facts(events == null ? "topic" : `${rate(events)} in`)] };
}

const outputNode = (writer, { name, holds }) => ({ kind: "topic", name, busy: writer.busy, links: [writer], lines: [facts(holds)] });

function serviceNode(name, viewNodes) {
  const versions = versionsOf(name);
  const reads = new Set(versions.flatMap((version) => version.reads ?? []));
  const answering = versions.every((version) => version.ready || version.share === 0);
  return {
    kind: "service", name, href: url`#/services/${name}`,
    links: [...reads].map((view) => viewNodes.get(view)).filter(Boolean),
    busy: versions.some((version) => version.now?.rate > 0),
    mark: isActive(cluster.rollouts[name]) ? badge("busy", "rolling out") : dot(answering ? "good" : "bad"),
    lines: versions.map((version) => h("div.line.share",
      h("span.toned.clip", { class: version.tone }, version.name), bar([version]),
      h("span.number", percent(version.share)), h("span.number.muted", rate(version.now?.rate ?? 0)))),
  };
}

const heightOf = (node) => PADDING + LINE * (1 + node.lines.length);

/** Puts each node level with what it is linked to, or as near below as there is room. Returns the lane's height. */
function place(nodes) {
  const level = (node) => (node.links.length > 0 ? sum(node.links, (link) => link.y) / node.links.length : 0);
  let bottom = -GAP;
  for (const node of nodes.sort((a, b) => level(a) - level(b))) {
    node.y = Math.max(level(node), bottom + GAP + heightOf(node) / 2);
    bottom = node.y + heightOf(node) / 2;
  }
  return bottom;
}

const wire = (from, to, busy) => h("path", { class: busy && "moving", d: `M0 ${from.y}C50 ${from.y} 50 ${to.y} 100 ${to.y}` });

/** Between two views of the middle lane, bowed out to their left. */
function arc(source, view) {
  const bow = Math.max(30, 80 - Math.abs(view.y - source.y) / 8);
  return h("path.derived", { class: view.busy && "moving", d: `M100 ${source.y}C${bow} ${source.y} ${bow} ${view.y} 100 ${view.y}` });
}

const draw = (node) =>
  h(node.href ? "a.node" : "div.node",
    { class: node.kind, href: node.href, title: node.name, style: { top: `${node.y - heightOf(node) / 2}px`, height: `${heightOf(node)}px` } },
    h("div.line.spread", h("span.row", icon(node.kind), h("b.clip", node.name)), node.mark),
    node.lines);
