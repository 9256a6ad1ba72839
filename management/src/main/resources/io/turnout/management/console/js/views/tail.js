import { stream } from "../api.js";
import { fill, h } from "../dom.js";
import { count } from "../format.js";
import { button, codeInput, exchangeSelect, field, form } from "../parts/controls.js";
import { eventList } from "../parts/event-list.js";
import { empty, notice } from "../parts/states.js";

const WHY_DROPPED = "Events that came faster than this page is sent them. Other subscribers lose nothing.";

export function tail(context) {
  const problem = notice();
  const exchange = exchangeSelect(context, problem.showError);
  const pattern = codeInput({ name: "pattern", value: "#" });
  const events = eventList();
  const state = h("h2", { role: "status" }, "Not running");
  const tally = h("div.toolbar");
  const stop = button("Stop", () => running.abort());
  const submit = h("button.primary", "Start");
  const idle = () => empty("tail", "Start a tail", "In a pattern, * stands for one word and # for any number of them.");
  let running = new AbortController();

  function onUpdate({ events: previews, matched, dropped }) {
    if (state.textContent !== "Listening") fill(state, "Listening");
    events.add(previews, { newestFirst: true });
    fill(tally,
      h("span.badge", `${count(matched)} matched`),
      h("span.badge.dropped", { class: dropped > 0 && "warning", title: WHY_DROPPED }, `${count(dropped)} dropped`));
  }

  async function start() {
    running.abort();
    const mine = (running = new AbortController());
    const query = { vhost: context.vhost, exchange: exchange.value, pattern: pattern.value };
    problem.show(null);
    stop.disabled = false;
    fill(submit, "Restart");
    fill(state, "Starting…");
    fill(tally);
    events.clear(empty("tail", "Waiting for events", "Nothing that matches has been published yet."));
    await stream("tail", query, AbortSignal.any([context.signal, mine.signal]), onUpdate)
      .catch(error => problem.show(`The tail has stopped. ${error.message}`));
    if (running === mine) {
      stop.disabled = true;
      fill(submit, "Start");
      fill(state, "Stopped");
      if (events.isEmpty()) events.clear(idle());
    }
  }

  stop.disabled = true;
  events.clear(idle());
  return [
    form("form.toolbar", start, field("Exchange", exchange), field("Pattern", pattern, "wide"), stop, submit),
    problem.element,
    h("section.card.fill", h("header", state, tally), events.element),
  ];
}
