// Sliders for a service's route. Nothing changes until the user applies them.
import { cluster, isActive } from "../cluster.js";
import { h } from "../dom.js";
import { sum } from "../format.js";
import { badge, card } from "../parts.js";
import { startRollout } from "./rollout.js";

const rounded = (value) => Math.round(value * 10) / 10;

/** Returns a function that draws the card for the service's current versions. */
export function weightControls(service, setRoute, app) {
  let draft = null;

  function edit(percents) {
    draft = percents;
    app.render();
  }

  return (versions) => {
    const locked = isActive(cluster.rollouts[service]);
    const fixed = locked || versions.length < 2;
    const percents = Object.fromEntries(versions.map(({ name, share }) => [name, draft && !locked ? (draft[name] ?? 0) : rounded(share * 100)]));

    function control(version) {
      const shared = {
        min: 0, max: 100, value: String(percents[version.name]), disabled: fixed,
        oninput: ({ target }) => target.value !== "" && target.validity.valid && edit(rebalance(percents, version.name, target.valueAsNumber)),
      };
      return h("div.weight", { class: version.tone, "data-key": version.name },
        h("span.row", badge(version.tone, version.name), version.ready ? null : badge("warn", "not answering")),
        h("input", { ...shared, type: "range", "aria-label": `Weight of ${version.name}` }),
        h("input", { ...shared, type: "number", step: "any", "aria-label": `Percent for ${version.name}` }),
        h("span.muted", "%"),
        version.share < 1 && h("button.slim", { type: "button", disabled: locked, onclick: () => startRollout(service, version.name, app) }, "Roll out"));
    }

    async function apply(event) {
      event.preventDefault();
      await setRoute(percents);
      edit(null);
    }

    const hint = locked ? "The rollout sets the weights until it ends." : fixed ? "Deploy another version to share the traffic." : "Moving one version moves the others.";
    return card("weights", "Weights", null, h("form.body.stack", { onsubmit: apply },
      versions.map(control),
      h("footer.spread.wrap", h("p.muted.small", hint), h("div.row",
        h("button", { type: "button", disabled: !draft || locked, onclick: () => edit(null) }, "Reset"),
        h("button.primary", { disabled: !draft || locked }, "Apply")))));
  };
}

/** Sets one version's percentage; the others share the rest as they did before. */
function rebalance(percents, moved, percent) {
  const others = Object.keys(percents).filter((name) => name !== moved);
  const before = sum(others, (name) => percents[name]);
  const part = (name) => (before > 0 ? percents[name] / before : 1 / others.length);
  return { ...Object.fromEntries(others.map((name) => [name, rounded((100 - percent) * part(name))])), [moved]: percent };
}
