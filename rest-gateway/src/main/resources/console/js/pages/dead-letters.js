import { call, get, url } from "../api.js";
import { deadLetterOwners } from "../cluster.js";
import { h } from "../dom.js";
import { count, moment, plural, text } from "../format.js";
import { ask } from "../overlays.js";
import { card, empty, heading, table } from "../parts.js";

const SHOWN = 100;
const VALUE_CHARACTERS = 300;

export function deadLettersPage(chosen, app) {
  let loaded = { letters: null };
  const owner = () => deadLetterOwners().find((each) => (chosen ? each.name === chosen : each.count > 0));

  async function replay(name) {
    const words = h("p.muted", `They reach ${name} alone, once. Any that fail again become dead letters again.`);
    if (!(await ask("Replay the dead letters?", words, "Replay"))) return;
    await app.act(() => call("POST", url`/api/dead-letters/${name}/replay`).finally(() => (loaded = { letters: null })),
      (result) => `Replayed ${plural(result.replayed, "record")}.`);
  }

  function letters({ name }) {
    const found = loaded.letters;
    return card("letters", name, h("button.primary", { disabled: !found?.length, onclick: () => replay(name) }, "Replay"),
      found?.length ? table(LETTER_COLUMNS, found) : empty(found ? "No dead letters." : "Loading…"),
      found?.length === SHOWN && empty(`Only ${SHOWN} are shown.`));
  }

  return {
    title: "Dead letters",
    async load() {
      const now = owner();
      if (now && (now.name !== loaded.name || now.count !== loaded.count)) {
        loaded = { ...now, letters: await get(url`/api/dead-letters/${now.name}?limit=${SHOWN}`) };
      }
    },
    render() {
      const owners = deadLetterOwners().filter((each) => each.count > 0);
      return [
        heading("Dead letters", "Records that a view or a subscription set aside, each with its reason"),
        (owners.length > 0 || !owner()) && card("owners", "Waiting", null, owners.length === 0 ? empty("No record has been set aside.") : table([
          { title: "View or subscription", cell: ({ name }) => h("a", { href: url`#/dead-letters/${name}` }, name) },
          { title: "Records", number: true, cell: (each) => count(each.count) },
        ], owners)),
        owner() && letters(owner()),
      ];
    },
  };
}

function value(letter) {
  const whole = letter.valueBase64 ? `Base64: ${letter.valueBase64}` : text(letter.value);
  return h("code", whole.length > VALUE_CHARACTERS ? `${whole.slice(0, VALUE_CHARACTERS)}…` : whole);
}

const LETTER_COLUMNS = [
  { title: "When", cell: (letter) => moment(letter.timestamp) },
  { title: "Position", cell: (letter) => h("code", `${letter.topic}:${letter.partition}@${letter.offset}`) },
  { title: "Key", cell: (letter) => letter.key },
  { title: "Reason", cell: (letter) => letter.reason },
  { title: "Value", cell: value },
];
