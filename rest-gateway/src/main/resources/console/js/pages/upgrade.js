// The versions of a view that has several: their progress, how their rows compare, and the switch.
import { call, get, url } from "../api.js";
import { h } from "../dom.js";
import { count, percent, plural, text } from "../format.js";
import { ask, toast } from "../overlays.js";
import { badge, bar, card, stateBadge, table } from "../parts.js";

export function upgradeCard(name, view, app) {
  async function compare(version) {
    const result = await get(url`/api/upgrades/${name}/compare?version=${version}`).catch((error) => toast("bad", error.message));
    if (result && (await ask(`${view.version} and ${version} of ${name}`, comparison(result), `Switch to ${version}`))) {
      await app.act(() => call("POST", url`/api/upgrades/${name}/switch`, { version }), () => `Services and SQL now read ${version}.`);
    }
  }

  return card("versions", "Versions", null, table([
    { title: "Version", cell: ([version]) => h("span.row", version, version === view.version && badge("busy", "serving")) },
    { title: "State", cell: ([, each]) => stateBadge(each.state) },
    { title: "Caught up", cell: ([, each]) => [h("p.small", percent(each.progress)), bar([{ share: each.progress, tone: "busy" }])] },
    { title: "Rows", number: true, cell: ([, each]) => count(each.rows) },
    { title: "Lag", number: true, cell: ([, each]) => count(each.lag) },
    { title: "", number: true, cell: ([version]) => version !== view.version && h("button.slim", { onclick: () => compare(version) }, "Compare and switch") },
  ], Object.entries(view.versions)));
}

const comparison = ({ active, candidate, compared, same, different, onlyActive, onlyCandidate, complete, fields, examples }) => [
  h("p", `Of ${complete ? "all" : "the first"} ${plural(compared, "row")}, ${count(same)} are the same and ${count(different)} differ. `,
    `${count(onlyActive)} are in ${active} only, and ${count(onlyCandidate)} in ${candidate} only.`),
  Object.keys(fields).length > 0 && table([
    { title: "Field", cell: ([field]) => h("code", field) },
    { title: "Rows that differ", number: true, cell: ([, rows]) => count(rows) },
  ], Object.entries(fields)),
  examples.slice(0, 2).map((example) => h("pre", `${example.key}\n${active}: ${text(example.active)}\n${candidate}: ${text(example.candidate)}`)),
];
