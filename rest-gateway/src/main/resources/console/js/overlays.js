// Dialogs, and the message that says how an action went.
import { h } from "./dom.js";
import { notice } from "./parts.js";

let toastTimer;

export function toast(tone, words) {
  const holder = document.getElementById("toast");
  holder.replaceChildren(notice(tone, words));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => holder.replaceChildren(), tone === "bad" ? 12000 : 4000);
}

/** Shows a modal form. Resolves to its fields when submitted, or to null when closed. With no action it only shows. */
export function ask(title, content, action) {
  return new Promise((resolve) => {
    const form = h("form.stack", { method: "dialog" }, h("h2", { id: "dialog-title" }, title), content,
      h("footer.row",
        h("button", { type: "button", onclick: () => dialog.close() }, action ? "Cancel" : "Close"),
        action && h("button.primary", { value: "yes" }, action)));
    const dialog = h("dialog", { "aria-labelledby": "dialog-title" }, form);
    dialog.onclose = () => {
      resolve(dialog.returnValue ? Object.fromEntries(new FormData(form)) : null);
      dialog.remove();
    };
    document.body.append(dialog);
    dialog.showModal();
  });
}
