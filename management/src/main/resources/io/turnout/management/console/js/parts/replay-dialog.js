import { fill, h } from "../dom.js";
import { period } from "../format.js";
import { visible } from "../text.js";
import { button, exchangeSelect, field, form } from "./controls.js";
import { notice } from "./states.js";

const SPEEDS = [[1, "As it happened"], [10, "10 times as fast"], [100, "100 times as fast"], [0, "Flat out"]];

/** Asks how fast to replay, and where to. */
export function replayDialog(context, onError, onStart) {
  const speed = h("select", { name: "speed" }, SPEEDS.map(([value, label]) => h("option", { value }, label)));
  const target = h("select", { name: "target", onchange: update },
    h("option", { value: "page" }, "This page only"),
    h("option", { value: "exchange" }, "An exchange"));
  const exchange = exchangeSelect(context, onError, "into");
  const exchangeField = field("Exchange", exchange);
  const warning = notice("warning");
  const what = h("p.muted");
  const submit = h("button.primary");
  const republishes = () => target.value === "exchange";

  function update() {
    exchangeField.hidden = !republishes();
    warning.show(republishes() ? "The events are published again, and that exchange's subscribers get them as new." : null);
    fill(submit, republishes() ? "Republish" : "Play");
  }

  function start() {
    element.close();
    onStart({ speed: speed.value, into: republishes() ? exchange.value : null });
  }

  const element = h("dialog", { "aria-label": "Replay this range" },
    form("form", start,
      h("div", h("h2", "Replay this range"), what),
      field("Speed", speed),
      field("Into", target),
      exchangeField,
      warning.element,
      h("div.toolbar", button("Cancel", () => element.close()), submit)));

  function open({ exchange: source, pattern, from, until }) {
    fill(what, `Events of ${visible(source)} that match `, h("span.mono", visible(pattern)), `, from ${period(from, until)}.`);
    target.value = "page";
    update();
    element.showModal();
  }

  return { element, open };
}
