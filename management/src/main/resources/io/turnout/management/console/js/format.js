const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const threeDigits = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const clock = { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" };

export const NOTHING = "–";

export const count = value => (value == null ? NOTHING : whole.format(value));
export const short = value => (value == null ? NOTHING : compact.format(value < 10 ? Math.round(value * 10) / 10 : Math.round(value)));
export const plural = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
export const bytes = value => scaled(value, 1024, ["B", "KiB", "MiB", "GiB", "TiB"]);
export const micros = value => scaled(value, 1000, ["µs", "ms", "s"]);

export const time = new Intl.DateTimeFormat("en-GB", clock).format;
export const exactTime = new Intl.DateTimeFormat("en-GB", { ...clock, fractionalSecondDigits: 3 }).format;
export const dayAndTime = new Intl.DateTimeFormat("en-GB", { day: "numeric", month: "short", ...clock }).format;

export function period(from, until) {
  const sameDay = new Date(from).toDateString() === new Date(until).toDateString();
  if (until - from < 1000) return `${exactTime(from)} to ${exactTime(until)}`;
  return `${dayAndTime(from)} to ${(sameDay ? time : dayAndTime)(until)}`;
}

function scaled(value, step, units) {
  if (value == null) return NOTHING;
  let unit = 0;
  for (; value >= step && unit < units.length - 1; unit++) value /= step;
  return `${threeDigits.format(value)} ${units[unit]}`;
}
