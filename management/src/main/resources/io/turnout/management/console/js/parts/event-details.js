import { h } from "../dom.js";
import { bytes } from "../format.js";
import { textOrHex, visible, visibleLines } from "../text.js";
import { iconButton } from "./controls.js";

const SHOWN_APART = new Set(["sequence", "key", "keyBase64", "body", "bodyBase64", "headers"]);

export function eventDetails({ event, bodyBytes, shownBytes, hiddenPropertyBytes }, onClose) {
  const properties = Object.entries(event).filter(([name]) => !SHOWN_APART.has(name));
  const headers = Object.entries(event.headers ?? {});
  return [
    h("header", h("h3", `Event ${event.sequence}`), iconButton("close", "Close", onClose)),
    pairs([["key" in event ? "key" : "key, in hex", textOrHex(event, "key")], ...properties]),
    headers.length > 0 && [h("h3", "Headers"), pairs(headers)],
    hiddenPropertyBytes > 0 && h("p.muted", `Its ${bytes(hiddenPropertyBytes)} of properties are too much to show.`),
    h("h3", "body" in event ? "Body" : "Body, in hex"),
    bodyBytes === 0 ? h("p.muted", "Empty.") : h("pre", textOrHex(event, "body", visibleLines)),
    shownBytes < bodyBytes && h("p.muted", `The first ${bytes(shownBytes)} of ${bytes(bodyBytes)}.`),
  ];
}

const pairs = entries =>
  h("dl", entries.map(([name, value]) => [
    h("dt", visible(name)),
    h("dd.mono", visible(typeof value === "string" ? value : JSON.stringify(value))),
  ]));
