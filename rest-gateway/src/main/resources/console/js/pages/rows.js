// A page of a view's rows, read again every second, and one row followed as it changes.
import { getPage, listen, url } from "../api.js";
import { h } from "../dom.js";
import { brief, text } from "../format.js";
import { ask } from "../overlays.js";
import { card, empty, table } from "../parts.js";

const PAGE = 25;
const MAX_COLUMNS = 30;

export function rowTable(view, app) {
  let search = "";
  /** The cursor that led to each page after the first. */
  let cursors = [];
  let entries = null;
  let next;
  let earlier = new Map();
  let typing;

  const path = () =>
    url`/api/views/${view}?keys=true&limit=${PAGE}` + (search && url`&search=${search}`) + (cursors.length ? url`&after=${cursors.at(-1)}` : "");

  function turn(to) {
    cursors = to;
    app.reload();
  }

  function type({ target }) {
    search = target.value.trim();
    clearTimeout(typing);
    typing = setTimeout(turn, 200, []);
  }

  function columns(shown) {
    const names = [...new Set(shown.flatMap((entry) => Object.keys(fields(entry.row))))].slice(0, MAX_COLUMNS);
    const keyField = names.find((name) => shown.every((entry) => fields(entry.row)[name] === entry.key));
    return [
      { title: keyField ?? "Key", cell: ({ key }) => h("button.link.clip", { onclick: () => follow(view, key) }, key) },
      ...names.filter((name) => name !== keyField).map((name) => ({
        title: name,
        number: shown.some((entry) => typeof fields(entry.row)[name] === "number"),
        cell({ key, row }) {
          const value = text(fields(row)[name]);
          return h("span", { title: value, class: earlier.has(key) && text(earlier.get(key)[name]) !== value && "changed" }, brief(fields(row)[name]));
        },
      })),
    ];
  }

  return {
    async load() {
      const asked = path();
      const found = await getPage(asked);
      if (asked !== path()) return;
      earlier = new Map(entries?.map((entry) => [entry.key, fields(entry.row)]));
      ({ items: entries, next } = found);
    },
    render() {
      const shown = entries ?? [];
      const nothing = entries ? (search ? "No row matches." : "This view has no rows yet.") : "Loading…";
      return card("rows", "Live rows",
        [
          h("input", { type: "search", placeholder: "Search rows", "aria-label": "Search rows", oninput: type }),
          h("button", { disabled: cursors.length === 0, onclick: () => turn(cursors.slice(0, -1)) }, "Previous"),
          h("button", { disabled: !next, onclick: () => turn([...cursors, next]) }, "Next"),
        ],
        shown.length === 0 ? empty(nothing) : h("div.rows", table(columns(shown), shown, (entry) => entry.key)));
    },
  };
}

const fields = (row) => (row?.constructor === Object ? row : { value: row });

async function follow(view, key) {
  const output = h("pre", "Loading…");
  const closed = new AbortController();
  listen(url`/api/views/${view}/${key}`, closed.signal, (event, data) => {
    if (event === "message") output.textContent = JSON.stringify(data, null, 2);
    if (event === "delete") output.textContent = "This row was deleted.";
  }).catch((error) => (output.textContent = error.message));
  await ask(key, output);
  closed.abort();
}
