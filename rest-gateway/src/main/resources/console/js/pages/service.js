import { call, get, url } from "../api.js";
import { chart } from "../chart.js";
import { cluster, isActive, versionsOf } from "../cluster.js";
import { h } from "../dom.js";
import { millis, moment, percent, rate, sum } from "../format.js";
import { badge, bar, card, empty, heading, notice, table } from "../parts.js";
import { confirmingAccess } from "./access.js";
import { rolloutCard } from "./rollout.js";
import { weightControls } from "./weights.js";

const HISTORY_SHOWN = 6;

export function servicePage(service, app) {
  let history = { revision: null, changes: [] };
  const setRoute = (weights) =>
    app.act(() => confirmingAccess((stated) => call("PUT", url`/api/routes?changeAccess=${stated}`, { [service]: weights })),
      () => "Every gateway follows the new weights.");
  const weights = weightControls(service, setRoute, app);
  const pointer = {
    time: null,
    move(time) {
      pointer.time = time;
      app.render();
    },
  };

  function charts(versions) {
    const times = cluster.traffic.map((sample) => sample.time);
    const line = (version, figure, more) =>
      ({ name: version.name, tone: version.tone, values: version.history.map((each) => each?.[figure] ?? null), ...more });
    const figure = (label, unit, format, series) =>
      card(label, label, h("span.muted.small", unit), chart({ label: `${label} by version`, times, series, format, pointer }));
    return h("div.columns.thirds", { "data-key": "charts" },
      figure("Requests", "per second", rate, versions.map((version) => line(version, "rate", { filled: true }))),
      figure("Errors", "per second", rate, versions.map((version) => line(version, "errorRate", { filled: true }))),
      figure("Latency", "median and p99, ms", millis,
        versions.flatMap((version) => [line(version, "medianMillis"), line(version, "p99Millis", { name: "p99", faint: true })])));
  }

  function historyCard(versions) {
    const changes = history.changes.filter((change) => change.after[service]).slice(0, HISTORY_SHOWN);
    const restore = (change) => change !== changes[0] &&
      h("button.slim", { disabled: isActive(cluster.rollouts[service]), onclick: () => setRoute(change.after[service]) }, "Restore");
    return card("history", "Route history", null, changes.length === 0 ? empty("The route has not been changed.") : table([
      { title: "When", cell: (change) => moment(change.time) },
      { title: "Route", cell: (change) => route(change.after[service], versions) },
      { title: "Cause", cell: (change) => change.cause },
      { title: "", number: true, cell: restore },
    ], changes, (change) => change.revision));
  }

  return {
    title: service,
    async load() {
      const { revision } = cluster.status;
      if (revision !== history.revision) history = { revision, changes: await get(url`/api/routes/history?service=${service}`) };
    },
    render() {
      if (!Object.hasOwn(cluster.status.services, service)) return empty("There is no service named ", h("code", service), ".");
      const versions = versionsOf(service);
      const reads = [...new Set(versions.flatMap((version) => version.reads ?? []))];
      const rollout = cluster.rollouts[service];
      return [
        heading(service, ["Service at ", h("code", `/${service}`), reads.map((view, i) => [i ? ", " : ", reading ", h("a", { href: url`#/views/${view}` }, view)])],
          versions.map((version) => badge(version.tone, `${version.name} ${percent(version.share)}`))),
        versions.filter((version) => version.problem).map((version) => notice("bad", `${version.name}: ${version.problem}`)),
        charts(versions),
        rollout && rolloutCard(rollout, app),
        h("div.columns", { "data-key": "route" }, weights(versions), historyCard(versions)),
      ];
    },
  };
}

function route(weights, versions) {
  const total = sum(Object.values(weights));
  const parts = Object.entries(weights).filter(([, weight]) => weight > 0).map(([name, weight]) =>
    ({ name, share: weight / total, tone: versions.find((version) => version.name === name)?.tone ?? "quiet" }));
  return [h("p.small.clip", parts.map((part) => `${part.name} ${percent(part.share)}`).join(" · ")), bar(parts)];
}
