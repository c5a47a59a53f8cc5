// The OpenAPI description as a list of forms that send real requests with the console's session.
import { get, parse, send } from "../api.js";
import { h } from "../dom.js";
import { millis, text } from "../format.js";
import { badge, card, empty, field, heading } from "../parts.js";

const METHOD_TONES = { get: "busy", post: "good", put: "warn", delete: "bad" };
const SHOWN_CHARACTERS = 50_000;

export function apiPage(_, app) {
  let description;
  const results = new Map();
  const resolve = (item) => item.$ref?.split("/").slice(1).reduce((node, name) => node[name], description) ?? item;

  const operations = () =>
    Object.entries(description.paths).flatMap(([path, { parameters = [], ...methods }]) =>
      Object.entries(methods).map(([method, operation]) =>
        ({ ...operation, path, method, parameters: [...parameters, ...(operation.parameters ?? [])].map(resolve) })));

  function form(operation) {
    const { operationId, method, path, summary, parameters, responses } = operation;
    const result = results.get(operationId);
    async function submit(event) {
      event.preventDefault();
      results.set(operationId, await attempt(operation, new FormData(event.target)).catch((error) => ({ status: "Failed", body: error.message })));
      app.render();
    }
    return h("details.operation", { "data-key": operationId },
      h("summary", badge(METHOD_TONES[method], method.toUpperCase()), h("code.clip", path), h("span.muted.clip", summary)),
      h("form.stack", { onsubmit: submit },
        operation.description && h("p", operation.description),
        parameters.length > 0 && h("div.columns.thirds", parameters.map((each) =>
          field(each.name, h("input", { name: `${each.in} ${each.name}`, required: each.required, placeholder: text(each.example) }), each.description))),
        bodyFields(operation),
        h("ul.small.muted", Object.entries(responses).map(([status, response]) => h("li", h("b", status), " ", resolve(response).description))),
        h("footer.row", h("button.primary", "Send"), result && [badge(result.status < 400 ? "good" : "bad", result.status), h("span.muted.small", millis(result.millis))]),
        result?.body && h("pre", { tabindex: 0 }, result.body)));
  }

  return {
    title: "API",
    async load() {
      description ??= await get("/console/openapi.json");
    },
    render: () => [
      heading("API", "Requests sent from here are real, and use your session", h("a", { href: "/console/openapi.json" }, "openapi.json")),
      description
        ? [...Map.groupBy(operations(), (operation) => operation.tags[0])].map(([tag, some]) => card(tag, tag, null, some.map(form)))
        : empty("Loading…"),
    ],
  };
}

const bodyOf = (operation) => Object.entries(operation.requestBody?.content ?? {})[0] ?? [];

function bodyFields(operation) {
  const [type, content] = bodyOf(operation);
  if (type !== "multipart/form-data") {
    return type && field("Body", h("textarea", { name: "body", rows: 6, spellcheck: "false" }, JSON.stringify(content.example, null, 2)));
  }
  return Object.entries(content.schema.properties).map(([name, part]) =>
    field(name, h("input", { name: `part ${name}`, type: part.contentMediaType ? "file" : "text" }), part.description));
}

async function attempt(operation, values) {
  const given = (place) =>
    [...values].filter(([name, value]) => name.startsWith(`${place} `) && value !== "").map(([name, value]) => [name.slice(place.length + 1), value]);
  const path = operation.path.replace(/{(\w+)}/g, (_, name) => encodeURIComponent(values.get(`path ${name}`)));
  const headers = Object.fromEntries(given("header"));
  const [type] = bodyOf(operation);
  let body = values.get("body");
  if (type === "multipart/form-data") {
    body = new FormData();
    given("part").forEach(([name, value]) => body.append(name, value));
  } else if (type) {
    headers["Content-Type"] = type;
  }
  const objects = new Set(operation.parameters.filter((each) => each.explode).map((each) => each.name));
  const query = given("query").flatMap(([name, value]) => (objects.has(name) ? [...new URLSearchParams(value)] : [[name, value]]));
  const started = performance.now();
  const response = await send(`${path}?${new URLSearchParams(query)}`, { method: operation.method.toUpperCase(), headers, body });
  const answer = await response.text();
  const shown = response.headers.get("Content-Type")?.includes("json") && answer ? JSON.stringify(parse(answer), null, 2) : answer;
  return { status: response.status, millis: performance.now() - started, body: shown.slice(0, SHOWN_CHARACTERS) };
}
