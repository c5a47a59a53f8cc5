// Talks to the gateway, and keeps the session that a one-use code was traded for.

const SESSION = "jetlane.session";

export const isSignedIn = () => localStorage.getItem(SESSION) !== null;

export function signOut() {
  localStorage.removeItem(SESSION);
  dispatchEvent(new Event("signedout"));
}

export async function signInWithCode(code) {
  localStorage.setItem(SESSION, (await call("POST", "/console/session", { code })).token);
}

/** The token is traded for a session at once, and is not kept. */
export async function signInWithToken(token) {
  const link = await read(await fetch("/api/console/codes", { method: "POST", headers: bearer(token) }));
  await signInWithCode(link.code);
}

/** A template tag that percent-encodes each value: url`/api/views/${name}`. */
export const url = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export const send = (path, options = {}) =>
  fetch(path, { ...options, headers: { ...bearer(localStorage.getItem(SESSION)), ...options.headers } });

export async function call(method, path, body) {
  const response = await send(path, { method, headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
  if (response.status === 401 && path.startsWith("/api/")) signOut();
  const result = await read(response);
  if (response.headers.has("Jetlane-Pending")) throw new Pending(response.headers.get("Jetlane-Pending"));
  return result;
}

/** A change that is stored, and has not taken effect yet. */
export class Pending extends Error {}

export const get = (path) => call("GET", path);

/** One page of a listing, and the cursor of the next if there is one. */
export async function getPage(path) {
  const response = await send(path);
  const next = response.headers.get("Link")?.match(/<(.*)>/)[1];
  return { items: await read(response), next: next && new URL(next, location).searchParams.get("after") };
}

/** Calls back with the name and data of each server-sent event, until the stream ends or the signal aborts it. */
export async function listen(path, signal, onEvent) {
  const response = await send(path, { signal, headers: { Accept: "text/event-stream" } });
  if (!response.ok) await read(response);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const events = (unread + chunk.value).split("\n\n");
    unread = events.pop();
    for (const lines of events.map((event) => event.split("\n"))) {
      const field = (name) => lines.find((line) => line.startsWith(`${name}: `))?.slice(name.length + 2);
      if (field("data")) onEvent(field("event") ?? "message", parse(field("data")));
    }
  }
}

/** Whole numbers too long for a double, such as ids, keep their digits. */
export const parse = (text) =>
  JSON.parse(text, (_, value, context) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) && context ? JSON.rawJSON(context.source) : value);

const bearer = (token) => (token ? { Authorization: `Bearer ${token}` } : {});

async function read(response) {
  const body = response.headers.get("Content-Type")?.includes("json") ? parse(await response.text()) : null;
  if (!response.ok) throw new Error(body?.detail ?? `The gateway answered ${response.status}`);
  return body;
}
