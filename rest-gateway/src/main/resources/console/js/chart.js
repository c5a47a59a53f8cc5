// A line chart over the last minutes.
import { h } from "./dom.js";
import { clock, compact } from "./format.js";
import { dot } from "./parts.js";

/**
 * Each series is {name, tone, values, faint, filled}, with a value or null for each time.
 * `pointer` is {time, move(time)}: charts that share one show their values for the same moment.
 */
export function chart({ label, times, series, format, pointer }) {
  const end = times.at(-1) ?? Date.now();
  const start = Math.min(times[0] ?? end, end - 60_000);
  const top = roundUp(Math.max(0, ...series.flatMap((each) => each.values)) || 1);
  const x = (time) => ((time - start) / (end - start)) * 100;
  const y = (value) => 100 - (value / top) * 100;
  const pointed = pointer.time === null ? -1 : times.findIndex((time) => time >= pointer.time);
  const shown = pointed < 0 ? times.length - 1 : pointed;

  function lines({ values, tone, faint, filled }) {
    const runs = unbroken(times.map((time, i) => (values[i] == null ? null : [x(time), y(values[i])])));
    return [
      filled && h("path.area", { class: tone, d: runs.map((run) => `M${run[0][0]} 100L${run.join("L")}V100Z`).join("") }),
      h(faint ? "path.curve.faint" : "path.curve", { class: tone, d: runs.map((run) => `M${run[0]}L${run.join("L")}`).join("") }),
    ];
  }

  function point(event) {
    const box = event.currentTarget.getBoundingClientRect();
    pointer.move(start + ((event.clientX - box.left) / box.width) * (end - start));
  }

  return h("div.body", h("figure.chart",
    h("div.levels", [top, top / 2, 0].map((level) => h("span", compact(level)))),
    h("svg", { viewBox: "0 0 100 100", preserveAspectRatio: "none", role: "img", "aria-label": label, onpointermove: point, onpointerleave: () => pointer.move(null) },
      h("path.grid", { d: "M0 0H100M0 50H100M0 100H100" }),
      series.map(lines),
      pointed >= 0 && h("path.cursor", { d: `M${x(times[pointed])} 0V100` })),
    h("div.times.spread", h("span", clock(start)), h("span", clock(times[shown] ?? end))),
    h("figcaption", series.map((each) =>
      h("span", !each.faint && [dot(each.tone), " "], each.name, " ", h("b", format(each.values[shown])))))));
}

function roundUp(value) {
  const unit = 10 ** Math.floor(Math.log10(value));
  return [1, 2, 3, 4, 6, 8, 10].find((step) => step * unit >= value) * unit;
}

function unbroken(points) {
  const runs = [[]];
  for (const point of points) point ? runs.at(-1).push(point) : runs.push([]);
  return runs.filter((run) => run.length > 0);
}
