// The frame around every page: navigation, the theme switch and anything that is wrong.
import { signOut, url } from "./api.js";
import { cluster, deadLetterOwners, isActive } from "./cluster.js";
import { h } from "./dom.js";
import { compact, sum } from "./format.js";
import { badge, brand, dot, empty, icon, notice } from "./parts.js";

const THEME = "jetlane.theme";

export function applyTheme() {
  document.documentElement.dataset.theme = localStorage.getItem(THEME) ?? "system";
}

export const shell = (content, problems) =>
  h("div.shell", { "data-key": "shell" },
    h("button.skip", { onclick: () => document.querySelector("main").focus() }, "Skip to the content"),
    h("div.side", h("nav", { "aria-label": "Main" }, brand(), cluster.status && links(cluster.status),
      h("footer",
        h("button", { onclick: switchTheme }, icon("theme"), "Theme"),
        h("button", { onclick: signOut }, icon("leave"), "Sign out")))),
    h("main", { tabindex: -1, "data-key": location.hash },
      [...new Set(problems)].map((problem) => h("div", { role: "alert", "data-key": problem }, notice("bad", problem))),
      content || empty("Loading…")));

function links({ services, views }) {
  const dead = sum(deadLetterOwners(), (owner) => owner.count);
  return [
    link("#/", "overview", "Overview"),
    link("#/subscriptions", "subscription", "Subscriptions"),
    link("#/dead-letters", "letter", "Dead letters", dead > 0 && badge("warn", compact(dead))),
    link("#/api", "code", "API"),
    group("Services", Object.keys(services).map((name) =>
      link(url`#/services/${name}`, "service", name, isActive(cluster.rollouts[name]) && dot("busy")))),
    group("Views", Object.entries(views).map(([name, view]) => link(url`#/views/${name}`, view.kind, name))),
  ];
}

const group = (title, items) => items.length > 0 && [h("h3", title), items];

function link(href, symbol, label, mark) {
  const current = `${location.hash || "#/"}/`.startsWith(`${href}/`);
  return h("a", { href, title: label, "data-key": href, "aria-current": current && "page" }, icon(symbol), h("span.clip", label), mark);
}

function switchTheme() {
  const chosen = localStorage.getItem(THEME);
  const dark = chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  localStorage.setItem(THEME, dark ? "light" : "dark");
  applyTheme();
}
