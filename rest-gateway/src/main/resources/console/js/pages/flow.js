// The diagram from topics, through views and subscriptions, to service versions.
import { url } from "../api.js";
import { cluster, eventRate, isActive, versionsOf } from "../cluster.js";
import { h } from "../dom.js";
import { count, percent, plural, rate, sum } from "../format.js";
import { badge, bar, dot, empty, icon, toneOf } from "../parts.js";

const LINE = 21;
const PADDING = 20;
const GAP = 10;

// A node is {kind, name, href, mark, lines, busy, links}: its links are nodes of the middle lane. Laying out adds y.
export function flow({ views, services, subscriptions }) {
  const viewNodes = new Map(Object.entries(views).map(([name, view]) => [name, viewNode(name, view)]));
  const serviceNodes = Object.keys(services).map((name) => serviceNode(name, viewNodes));
  const readers = [...new Set([...serviceNodes.flatMap((node) => node.links), ...viewNodes.values()]), ...subscriptions.map(subscriptionNode)];
  if (readers.length + serviceNodes.length === 0) return empty("No view or service is deployed yet. Try ", h("code", "jetlane deploy JAR"), ".");

  const topics = [...Map.groupBy(readers, (node) => node.topic)].map(([name, links]) => topicNode(name, links));
  const middle = topics.flatMap((topic) => topic.links);
  const results = middle.filter((node) => node.resultTopic).map((node) => resultNode(node));
  const last = [...serviceNodes, ...results];
  const style = { height: `${Math.max(place(middle), place(topics), place(last))}px` };
  const lane = (nodes) => h("div.lane", { style }, nodes.map(draw));
  const wires = (paths) => h("svg.wires", { style, viewBox: `0 0 100 ${parseFloat(style.height)}`, preserveAspectRatio: "none", "aria-hidden": "true" }, paths);

  return h("div.scroll", h("div.flow",
    ["Topics", "", "Views and subscriptions", "", "Services and results"].map((title) => h(title ? "h3" : "span", title)),
    lane(topics),
    wires(topics.map((topic) => topic.links.map((reader) => wire(topic, reader, reader.busy)))),
    lane(middle),
    wires(last.map((node) => node.links.map((view) => wire(view, node, node.busy)))),
    lane(last)));
}

const facts = (...words) => h("div.line.muted.small.clip", words.join(" · "));

function viewNode(name, { kind, topic, resultTopic, state, rows, lag, version }) {
  const events = eventRate(name);
  return {
    kind, name, topic, resultTopic, events, href: url`#/views/${name}`, busy: events > 0, links: [],
    mark: state === "running" ? dot("good") : badge(toneOf(state), state),
    lines: [facts(version, kind === "view" ? plural(rows, "row") : "window", `lag ${count(lag)}`)],
  };
}

const subscriptionNode = ({ name, topic, mode, consumers, backlog, leased }) => ({
  kind: "subscription", name, topic, href: "#/subscriptions", busy: leased > 0, links: [],
  mark: dot(consumers.length > 0 ? "good" : "quiet"),
  lines: [facts(mode, plural(consumers.length, "consumer"), `backlog ${count(backlog)}`)],
});

function topicNode(name, links) {
  const events = links.find((node) => node.events != null)?.events;
  return { kind: "topic", name, links, lines: [facts(events == null ? "topic" : `${rate(events)} in`)] };
}

const resultNode = (window) => ({ kind: "topic", name: window.resultTopic, busy: window.busy, links: [window], lines: [facts("window results")] });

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

const draw = (node) =>
  h(node.href ? "a.node" : "div.node",
    { class: node.kind, href: node.href, title: node.name, style: { top: `${node.y - heightOf(node) / 2}px`, height: `${heightOf(node)}px` } },
    h("div.line.spread", h("span.row", icon(node.kind), h("b.clip", node.name)), node.mark),
    node.lines);
