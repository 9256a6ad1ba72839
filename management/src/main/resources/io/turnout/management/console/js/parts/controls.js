import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { visible } from "../text.js";
import { icon } from "./icons.js";

const USUAL_EXCHANGE = "amq.topic";

export const brand = () => h("div.brand", h("img", { src: "console/files/icon.svg", alt: "", width: 28, height: 28 }), "Turnout");

export const field = (label, control, size) => h("label.field", { class: size }, h("span", label), control);

export const options = values => values.map(value => h("option", { value }, visible(value)));

export const button = (label, onclick) => h("button", { type: "button", onclick }, label);

export const iconButton = (name, label, onclick) =>
  h("button.quiet", { type: "button", title: label, "aria-label": label, onclick }, icon(name));

export const codeInput = attributes =>
  h("input.mono", { maxlength: 255, spellcheck: "false", autocomplete: "off", autocapitalize: "off", ...attributes });

export const form = (selector, onSubmit, ...children) =>
  h(selector, { onsubmit: event => (event.preventDefault(), onSubmit()) }, children);

/** A choice of the virtual host's exchanges, which is usable before their names have come. */
export function exchangeSelect({ vhost, signal }, onError, name = "exchange") {
  const select = h("select", { name }, options([USUAL_EXCHANGE]));
  get("exchanges", { vhost }, signal).then(
    names => (fill(select, options(names)).value = USUAL_EXCHANGE),
    error => signal.aborted || onError(error),
  );
  return select;
}
