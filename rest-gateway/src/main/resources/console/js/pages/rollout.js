// A service's running or latest rollout, and the dialog that starts one.
import { call, url } from "../api.js";
import { isActive } from "../cluster.js";
import { h } from "../dom.js";
import { count, moment, sentence } from "../format.js";
import { ask } from "../overlays.js";
import { badge, card, field, notice, stateBadge, table, toneOf } from "../parts.js";
import { confirmingAccess } from "./access.js";

const KIND_TONES = { throws: "bad", missing: "bad", changed: "bad", added: "good" };

export async function startRollout(service, version, app) {
  const list = (words) => words.split(",").map((word) => word.trim()).filter(Boolean);
  const form = await ask(`Roll out ${service} ${version}`, [
    h("p.muted", `First ${version} gets copies of live GET requests, and its answers are compared. Then it gets real traffic, step by step.`),
    field("Steps", h("input", { name: "steps", value: "5, 25, 50, 100", required: true, pattern: "[0-9, ]+" }), "Rising percentages of the traffic."),
    h("div.columns.tiles",
      field("Seconds in each stage", h("input", { name: "seconds", type: "number", min: 0, value: 30, required: true })),
      field("Requests in each stage", h("input", { name: "requests", type: "number", min: 1, value: 100, required: true }))),
    field("Fields to ignore", h("input", { name: "ignore" }), "Fields that are meant to change or go, separated by commas."),
  ], "Start rollout");
  if (!form) return;
  const plan = { version, steps: list(form.steps).map(Number), stepTime: `PT${form.seconds}S`, minRequests: Number(form.requests), ignore: list(form.ignore) };
  await app.act(() => confirmingAccess((changeAccess) => call("POST", url`/api/rollouts/${service}`, { ...plan, changeAccess })),
    (rollout) => rollout.log.at(-1).text);
}

export function rolloutCard(rollout, app) {
  const { stable, candidate, state, message, differences, log } = rollout;
  const active = isActive(rollout);
  return card("rollout", [`Rollout from ${stable} to ${candidate}`, stateBadge(state)], active && actions(rollout, app),
    h("div.body.stack",
      stages(rollout),
      notice(state === "running" ? "busy" : toneOf(state), sentence(message)),
      h("ol.log", (active ? log : log.slice(0, -1)).slice(-6).map((event) => h("li", h("span.muted", moment(event.time)), h("span", event.text))))),
    differences.length > 0 && differenceTable(rollout));
}

function actions({ service, candidate, state }, app) {
  const order = (verb) => app.act(() => call("POST", url`/api/rollouts/${service}/${verb}`), (rollout) => rollout.log.at(-1).text);
  const promote = async () =>
    (await ask(`Promote ${candidate} now?`, h("p.muted", "It gets all the traffic, and the remaining checks are skipped."), "Promote")) && order("promote");
  const toggle = state === "paused" ? "resume" : "pause";
  return [
    h("button", { onclick: () => order(toggle) }, sentence(toggle)),
    h("button", { onclick: promote }, "Promote"),
    h("button.danger", { onclick: () => order("abort") }, "Abort"),
  ];
}

function stages({ steps, percent, state }) {
  const toneAt = (step) => {
    if (state === "promoted" || step < percent) return "good";
    return step === percent && (state === "running" ? "busy" : toneOf(state));
  };
  return h("ol.stages", [0, ...steps].map((step) =>
    h("li", { class: toneAt(step), "aria-current": step === percent && "step" }, step === 0 ? "Shadow" : `${step}%`)));
}

function differenceTable({ stable, candidate, differences }) {
  const examples = (part) => (difference) => difference.examples.map((example) => h("p", example[part] ? h("code", example[part]) : h("code.muted", "absent")));
  return table([
    { title: "Field", cell: (difference) => h("code", difference.field) },
    { title: "Difference", cell: (difference) => badge(KIND_TONES[difference.kind] ?? "quiet", difference.kind) },
    { title: "Seen", number: true, cell: (difference) => count(difference.count) },
    { title: "Examples", cell: examples("request") },
    { title: stable, cell: examples("stable") },
    { title: candidate, cell: examples("candidate") },
  ], differences);
}
