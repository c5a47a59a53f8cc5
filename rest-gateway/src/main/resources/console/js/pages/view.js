import { url } from "../api.js";
import { cluster, eventRate } from "../cluster.js";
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
      const source = [view.kind === "view" ? "View of " : "Window over ", h("code", view.topic), `, version ${view.version}`];
      return [
        heading(name, [source, view.resultTopic && [", publishing to ", h("code", view.resultTopic)]], stateBadge(view.state)),
        view.problem && notice("bad", view.problem),
        view.missed > 0 && notice("warn", `Retention removed ${plural(view.missed, "event")} before this view had read them.`),
        h("div.columns.tiles", { "data-key": "tiles" },
          tile("Rows", count(view.rows), bytes(view.bytes)),
          tile("Events", rate(eventRate(name)), `${count(view.events)} in all`),
          tile("Lag", count(view.lag), "events not yet read"),
          tile("Dead letters", count(view.deadLetters), h("a", { href: url`#/dead-letters/${name}` }, "Show them"), view.deadLetters > 0 && "warn")),
        Object.keys(view.versions ?? {}).length > 1 && upgradeCard(name, view, app),
        view.kind === "view" && rows.render(),
      ];
    },
  };
}
