// Numbers, money, durations and values as people read them.

const LOCALE = "en";
const MOST_DIGITS = 6;

/** @param {number} value */
export function number(value, signed = false) {
  const signDisplay = signed ? "exceptZero" : "auto";
  return value.toLocaleString(LOCALE, { maximumFractionDigits: MOST_DIGITS, signDisplay }).replace("-", "−");
}

/**
 * An amount is shown with all its digits: only the server rounds, and only the total.
 * @param {string | number} amount
 * @param {string | null} currency
 */
export function money(amount, currency) {
  /** @type {Intl.NumberFormatOptions} */
  const style = currency ? { style: "currency", currency } : { minimumFractionDigits: 2 };
  return Number(amount)
    .toLocaleString(LOCALE, { ...style, maximumFractionDigits: MOST_DIGITS })
    .replace("-", "−");
}

/** @param {number} share */
export function percent(share) {
  return share.toLocaleString(LOCALE, { style: "percent", maximumFractionDigits: 2 });
}

/**
 * @param {number} count
 * @param {string} one
 */
export function counted(count, one, many = `${one}s`) {
  return `${number(count)} ${Math.abs(count) === 1 ? one : many}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds >= 7200) return counted(Math.round(seconds / 360) / 10, "hour");
  return seconds >= 120 || seconds === 60
    ? counted(Math.round(seconds / 6) / 10, "minute")
    : counted(seconds, "second");
}

/**
 * Any action or shown value, on one line.
 * @param {any} value
 * @returns {string}
 */
export function plain(value) {
  if (value === null || value === "") return "–";
  if (typeof value === "number") return number(value);
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value === "string") return value;
  /** @param {any} item */
  const nested = (item) => (item && typeof item === "object" ? `(${plain(item)})` : plain(item));
  if (Array.isArray(value)) return value.map(nested).join(", ") || "–";
  return Object.entries(value)
    .map(([key, item]) => `${named(key)}: ${nested(item)}`)
    .join(", ");
}

/** @param {string} name A name from a game's code, such as `highest_bid`. */
export function named(name) {
  return name.replaceAll("_", " ");
}
