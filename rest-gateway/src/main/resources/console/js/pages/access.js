// Asks before a move of traffic changes whether a service needs a token.
import { h } from "../dom.js";
import { ask } from "../overlays.js";

/** Makes the change. Where the gateway refuses it for that reason and the user agrees, makes it again with true. */
export async function confirmingAccess(change) {
  try {
    return await change(false);
  } catch (refusal) {
    const reason = refusal.message.match(/^(.*\.) [^.]*changeAccess=true/)?.[1];
    if (!reason) throw refusal;
    if (await ask("Change who may call this service?", h("p", reason), "Change access")) return change(true);
    throw new Error("Nothing was changed.");
  }
}
