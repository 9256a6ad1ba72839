import { Unreachable } from "../api.js";
import { h } from "../dom.js";
import { visible } from "../text.js";
import { icon } from "./icons.js";

export const empty = (iconName, title, hint) => h("div.empty", icon(iconName), h("h3", title), h("p", hint));

/** A line that shows while something is wrong. */
export function notice(kind) {
  const text = h("span");
  const element = h("div.notice", { class: kind, role: "alert", hidden: true }, icon("alert"), text);

  function show(message) {
    const shown = visible(message ?? "");
    if (text.textContent !== shown) text.textContent = shown; // or a screen reader would say it again
    element.hidden = !message;
  }

  // The frame already says when the server is out of reach.
  return { element, show, showError: error => show(error instanceof Unreachable ? null : error.message) };
}
