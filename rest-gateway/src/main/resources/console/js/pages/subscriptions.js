import { url } from "../api.js";
import { cluster } from "../cluster.js";
import { h } from "../dom.js";
import { count, plural } from "../format.js";
import { badge, card, dot, empty, heading, notice, stateBadge, table } from "../parts.js";

export const subscriptionsPage = () => ({
  title: "Subscriptions",
  render() {
    const all = cluster.status.subscriptions;
    const blocking = all.flatMap((subscription) => subscription.blocking.map((message) => ({ ...message, subscription })));
    return [
      heading("Subscriptions", "Durable cursors on topics, shared by their consumers"),
      all.filter((each) => each.problem).map((each) => notice("bad", `${each.topic}.${each.name}: ${each.problem}`)),
      card("all", plural(all.length, "subscription"), null, all.length > 0
        ? table(SUBSCRIPTION_COLUMNS, all)
        : empty("Make one with ", h("code", "jetlane consume TOPIC --subscription NAME"), ".")),
      blocking.length > 0 && card("blocking", "Messages that hold others back", null, table(BLOCKING_COLUMNS, blocking)),
    ];
  },
});

const consumer = ({ id, active, leased }) => h("p.row", dot(active ? "good" : "quiet"), id, h("span.muted", active ? `holds ${count(leased)}` : "standing by"));

const SUBSCRIPTION_COLUMNS = [
  { title: "Name", cell: (each) => h("b", each.name) },
  { title: "Topic", cell: (each) => each.topic },
  { title: "Mode", cell: (each) => badge("quiet", each.mode) },
  { title: "State", cell: (each) => stateBadge(each.problem ? "failing" : each.running ? "running" : "waiting") },
  { title: "Consumers", cell: (each) => (each.consumers.length > 0 ? each.consumers.map(consumer) : h("span.muted", "none")) },
  { title: "Backlog", number: true, cell: (each) => count(each.backlog) },
  { title: "Leased", number: true, cell: (each) => count(each.leased) },
  { title: "Retrying", number: true, cell: (each) => count(each.retrying) },
  { title: "Missed", number: true, cell: (each) => (each.missed > 0 ? badge("warn", count(each.missed)) : count(each.missed)) },
  { title: "Dead letters", number: true, cell: (each) => h("a", { href: url`#/dead-letters/${`${each.topic}.${each.name}`}` }, count(each.deadLetters)) },
];

const BLOCKING_COLUMNS = [
  { title: "Subscription", cell: ({ subscription }) => `${subscription.topic}.${subscription.name}` },
  { title: "Key", cell: (message) => message.key },
  { title: "Position", cell: (message) => `${message.partition}@${message.offset}` },
  { title: "Attempt", number: true, cell: (message) => message.attempt },
  { title: "Reason", cell: (message) => message.reason },
];
