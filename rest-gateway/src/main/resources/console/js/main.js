// Starts the console: signs in, picks the page from the address, and keeps it fresh.
//
// A page is made by a function of (name, app) and has {title, render(), load()?, close()?}.
import { Pending, isSignedIn, signInWithCode } from "./api.js";
import { cluster, readCluster } from "./cluster.js";
import { update } from "./dom.js";
import { toast } from "./overlays.js";
import { apiPage } from "./pages/api.js";
import { deadLettersPage } from "./pages/dead-letters.js";
import { overviewPage } from "./pages/overview.js";
import { servicePage } from "./pages/service.js";
import { signInForm } from "./pages/sign-in.js";
import { subscriptionsPage } from "./pages/subscriptions.js";
import { viewPage } from "./pages/view.js";
import { applyTheme, shell } from "./shell.js";

const PAGES = new Map([
  ["services", servicePage],
  ["views", viewPage],
  ["subscriptions", subscriptionsPage],
  ["dead-letters", deadLettersPage],
  ["api", apiPage],
]);

let page;
let problems = {};

const app = {
  render() {
    const shown = Object.values(problems).filter(Boolean);
    update(document.getElementById("app"),
      isSignedIn() ? shell(cluster.status && page.render(), shown) : signInForm(problems.signIn, (work) => attempt("signIn", work).then(open)));
  },

  /** Reads the page's own data again. */
  reload: () => attempt("page", () => cluster.status && page.load?.()),

  /** Does what the user asked for, says how it went, and shows the result. */
  async act(work, done) {
    try {
      const result = await work();
      toast("good", done(result));
    } catch (error) {
      toast(error instanceof Pending ? "busy" : "bad", error.message);
    }
    await refresh();
  },
};

async function attempt(subject, work) {
  try {
    await work();
    problems[subject] = null;
  } catch (error) {
    problems[subject] = error instanceof TypeError ? "The gateway does not answer. Trying again…" : error.message;
  }
  app.render();
}

async function refresh() {
  await attempt("cluster", readCluster);
  await app.reload();
}

async function open() {
  const code = new URLSearchParams(location.hash.slice(1)).get("code");
  const [, section, name] = code ? [] : location.hash.split("/");
  page?.close?.();
  page = (PAGES.get(section) ?? overviewPage)(name && decodeURIComponent(name), app);
  document.title = `${page.title} · Jetlane`;
  if (code) {
    history.replaceState(null, "", "#/");
    await signInWithCode(code).catch((error) => (problems.signIn = error.message));
  }
  if (isSignedIn()) problems = {};
  app.render();
  if (isSignedIn()) await (cluster.status ? app.reload() : refresh());
}

/** Slow answers are asked for less often, so that an open console never becomes the load. */
async function keepFresh(work, millis) {
  const started = performance.now();
  if (isSignedIn() && !document.hidden) await work();
  setTimeout(keepFresh, Math.max(millis, 3 * (performance.now() - started)), work, millis);
}

applyTheme();
addEventListener("signedout", app.render);
addEventListener("hashchange", () => {
  open();
  scrollTo(0, 0);
  document.querySelector("main")?.focus({ preventScroll: true });
});
await open();
keepFresh(() => attempt("cluster", readCluster), 2000);
keepFresh(() => page.load && app.reload(), 1000);
