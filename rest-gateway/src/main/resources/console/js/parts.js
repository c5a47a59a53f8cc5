// The small pieces that pages are made of.
import { h } from "./dom.js";
import { percent, sentence } from "./format.js";

const ICONS = {
  overview: "M2 2.5h4v4H2zM10 9.5h4v4h-4zM6 4.5h2.5a2 2 0 0 1 2 2v3M2 11.5h5",
  service: "M9 1.5 3 9h4.5L7 14.5 13 7H8.5z",
  view: "M2 3h12v10H2zM2 6.5h12M6 6.5V13",
  window: "M8 14A6 6 0 1 0 8 2a6 6 0 0 0 0 12zM8 5v3l2 1.5",
  topic: "M2.5 4h11M2.5 8h11M2.5 12h7",
  subscription: "M3 8a5 5 0 0 1 5 5M3 3.5a9.5 9.5 0 0 1 9.5 9.5M3.2 12.8h.1",
  letter: "M2 3.5h12v9H2zM2 4l6 5 6-5",
  code: "M5.5 4.5 2 8l3.5 3.5M10.5 4.5 14 8l-3.5 3.5",
  theme: "M13.5 9.5a5.7 5.7 0 1 1-7-7 4.7 4.7 0 0 0 7 7z",
  leave: "M6 2.5H3v11h3M10.5 5l3 3-3 3M6.5 8h7",
};

const STATE_TONES = {
  running: "good", promoted: "good", restoring: "warn", waiting: "warn", paused: "warn", failing: "bad", rolled_back: "bad",
};

export const icon = (name) => h("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": "true" }, h("path", { d: ICONS[name] }));
export const brand = () => h("div.brand", h("img", { src: "/console/logo.svg", alt: "", width: 26, height: 26 }), "Jetlane");
export const badge = (tone, label) => h("span.badge", { class: tone }, label);
export const dot = (tone) => h("span.dot", { class: tone });
export const toneOf = (state) => STATE_TONES[state] ?? "quiet";
export const stateBadge = (state) => badge(toneOf(state), [dot(), sentence(state.replace("_", " "))]);
export const empty = (...words) => h("p.empty", words);
export const notice = (tone, words) => h("p.notice", { class: tone }, words);

export const heading = (title, subtitle, ...aside) =>
  h("header.spread.wrap", h("div", h("h1", title), h("p.muted", subtitle)), h("div.row.wrap", aside));

/** The key lets an update tell this card from its neighbours, so it must not change while the card is shown. */
export const card = (key, title, aside, ...content) =>
  h("section.card", { "data-key": key }, h("header.spread.wrap", h("h2.row", title), h("div.row.wrap", aside)), content);

export const tile = (label, value, detail, tone) =>
  h("div.card.tile", h("h3", label), h("strong", { class: tone }, value), h("p.muted.small.clip", detail));

export const field = (label, control, hint) => h("label.field", label, control, hint && h("span.muted.small", hint));

/** Each column is {title, cell(item), number}. */
export function table(columns, items, keyOf = () => null) {
  const aligned = (column) => (column.number ? "number" : null);
  return h("div.scroll", h("table",
    h("thead", h("tr", columns.map((column) => h("th", { scope: "col", class: aligned(column) }, column.title)))),
    h("tbody", items.map((item) =>
      h("tr", { "data-key": keyOf(item) }, columns.map((column) => h("td", { class: aligned(column) }, column.cell(item))))))));
}

/** Each part is {share, tone}, with shares that add up to 1 at most. */
export const bar = (parts) =>
  h("div.bar", { "aria-hidden": "true" },
    parts.filter((part) => part.share > 0).map((part) => h("span", { class: part.tone, style: { width: percent(part.share) } })));
