import { url } from "../api.js";
import { cluster, eventRate, inputTopics } from "../cluster.js";
import { h } from "../dom.js";
import { bytes, count, plural, rate } from "../format.js";
import { empty, heading, notice, stateBadge, tile } from "../parts.js";
import { rowTable } from "./rows.js";
import { upgradeCard } from "./upgrade.js";

export function viewPage(name, app) {
  const rows = rowTable(name, app);
  const find = () => (Object.hasOwn(cluster.status.views, name) ? cluster.status.views[name] : null);
  return {
    title: name,
    load: () => find()?.kind === "view" && rows.load(),
    render() {
      const view = find();
      if (!view) return empty("There is no view named ", h("code", name), ".");
      return [
        heading(name, describe(view), stateBadge(view.state)),
        view.problem && notice("bad", view.problem),
        view.missed > 0 && notice("warn", `Retention removed ${plural(view.missed, "event")} before this view had read them.`),
        h("div.columns.tiles", { "data-key": "tiles" },
          tile("Rows", count(view.rows), bytes(view.bytes)),
          tile("Events", rate(eventRate(name)), `${count(view.events)} in all`),
          tile("Lag", count(view.lag), "events not yet read"),
          view.timers > 0 && tile("Timers", count(view.timers), "waiting"),
          tile("Dead letters", count(view.deadLetters), h("a", { href: url`#/dead-letters/${name}` }, "Show them"), view.deadLetters > 0 && "warn")),
        Object.keys(view.versions ?? {}).length > 1 && upgradeCard(name, view, app),
        view.kind === "view" && rows.render(),
      ];
    },
  };
}

function describe(view) {
  const listed = (lead, parts) => parts.length > 0 && [lead, parts.map((part, index) => [index > 0 && ", ", part])];
  const code = (topic) => h("code", topic);
  return [
    view.kind === "view" ? "View" : "Window",
    listed(view.kind === "view" ? " of " : " over ", inputTopics(view).map(code)),
    listed(" built on ", view.sources.map((source) => h("a", { href: url`#/views/${source}` }, source))),
    `, version ${view.version}`,
    listed(", deciding commands into ", view.commandTopics.map(code)),
    view.resultTopic && [", publishing to ", code(view.resultTopic)],
  ];
}
