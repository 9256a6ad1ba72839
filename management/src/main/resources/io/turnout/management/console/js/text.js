const UNSEEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;
const SHORT_ESCAPES = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** Spells out the characters that would be invisible, or would reorder the text around them. */
export const visible = text =>
  text.replace(UNSEEN, found => SHORT_ESCAPES[found] ?? `\\u{${found.codePointAt(0).toString(16)}}`);

export const visibleLines = text => text.split("\n").map(visible).join("\n");

export const hex = base64 => Array.from(atob(base64), byte => byte.charCodeAt(0).toString(16).padStart(2, "0")).join(" ");

/** Returns an event's key or body, which the server sends in base 64 if it is not UTF-8. */
export const textOrHex = (event, name, show = visible) =>
  name in event ? show(event[name]) : hex(event[`${name}Base64`]);
