// Numbers, times and values as the console shows them.

const whole = new Intl.NumberFormat("en");
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

export const count = (value) => (value == null || value < 0 ? "–" : whole.format(value));
export const compact = (value) => (value == null ? "–" : short.format(Math.round(value * 100) / 100));
export const rate = (value) => (value == null ? "–" : `${compact(value)}/s`);
export const percent = (share) => `${Math.round(share * 1000) / 10}%`;
export const millis = (value) => (value == null ? "–" : value >= 1000 ? `${compact(value / 1000)} s` : `${compact(value)} ms`);
export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? "" : "s"}`;
export const text = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? ""));
export const sentence = (words) => words.replace(/^[a-z](?=[a-z]*( |$))/, (letter) => letter.toUpperCase());
/** A value for a table: long fractions are rounded. */
export const brief = (value) => text(typeof value === "number" && !Number.isInteger(value) ? Number(Math.abs(value) < 1 ? value.toPrecision(4) : value.toFixed(3)) : value);
export const sum = (items, value = (item) => item) => items.reduce((total, item) => total + (value(item) ?? 0), 0);
export const clock = (time) => new Date(time).toLocaleTimeString("en-GB");

export function bytes(value) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(value, 1)) / 3));
  return `${compact(value / 1000 ** power)} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

/** The time of day, with the date unless it is today. */
export function moment(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return today ? clock(date) : `${date.toLocaleDateString("en-GB", { dateStyle: "medium" })} ${clock(date)}`;
}
