import { signInWithToken } from "../api.js";
import { h } from "../dom.js";
import { brand, field, notice } from "../parts.js";

/** `attempt` runs the sign-in and shows what came of it. */
export function signInForm(problem, attempt) {
  function submit(event) {
    event.preventDefault();
    const token = new FormData(event.target).get("token").trim();
    attempt(() => signInWithToken(token));
  }

  return h("main.gate", h("form.card.stack", { onsubmit: submit },
    brand(),
    h("h1", "Sign in"),
    h("p.muted", "Run ", h("code", "jetlane console"), " for a link that signs you in, or give the admin token."),
    problem && h("div", { role: "alert" }, notice("bad", problem)),
    field("Admin token", h("input", { name: "token", type: "password", required: true, autofocus: true, autocomplete: "off" })),
    h("button.primary", "Sign in")));
}
