import { fill, h } from "../dom.js";
import { count, plural } from "../format.js";
import { codeInput, exchangeSelect, field, form } from "../parts/controls.js";
import { layOut } from "../parts/route-layout.js";
import { routePicture } from "../parts/route-picture.js";
import { empty, notice } from "../parts/states.js";
import { poll } from "../poll.js";

export function routes(context) {
  const { vhost, signal } = context;
  const problem = notice();
  const exchange = exchangeSelect(context, problem.showError);
  const key = codeInput({ name: "key", placeholder: "flight.SFO.JFK.late" });
  const headers = codeInput({ name: "headers", placeholder: "name=value, name=value" });
  const headersField = field("Headers", headers, "wide");
  const filter = h("input", { type: "search", name: "filter", placeholder: "Filter bindings", "aria-label": "Filter bindings" });
  const verdict = h("h2", { role: "status" }, "Loading…");
  const frame = h("div.picture-frame");
  const footer = h("footer");
  let entered = false;

  // The empty key is a key too, but it is traced only on Enter.
  const isTracing = () => entered || key.value !== "" || (!headersField.hidden && headers.value !== "");

  function onAnswer(answer) {
    const { bindings, total, exchangeType } = answer;
    const tracing = isTracing();
    problem.show(null);
    headersField.hidden = exchangeType !== "headers";
    const words = tracing ? describe(answer) : plural(total, "binding");
    if (verdict.textContent !== words) fill(verdict, words);
    fill(footer, total > bindings.length && `Showing ${bindings.length} of ${count(total)} bindings, the key's route first.`);
    fill(frame, bindings.length > 0
      ? routePicture(layOut(answer, tracing && exchange.value), tracing)
      : empty("routes", "No bindings", filter.value ? "None contains that text." : "Bind a queue to an exchange to see it here."));
  }

  const query = () => ({
    vhost,
    exchange: exchange.value,
    key: isTracing() ? key.value : null,
    headers: headersField.hidden ? null : headers.value,
    filter: filter.value,
  });
  headersField.hidden = true;
  const ask = poll({ path: "routes", query, everyMillis: 5000, signal, onAnswer, onError: problem.showError });
  exchange.onchange = filter.oninput = headers.oninput = ask;
  key.oninput = () => ((entered = false), ask());

  return [
    form("form.toolbar", () => ((entered = true), ask()),
      field("Exchange", exchange), field("Key", key, "wide"), headersField, h("button.primary", "Trace")),
    problem.element,
    h("section.card", h("header", verdict, filter), frame, footer),
  ];
}

function describe({ followed, viaAlternate, queuesReached, subscriptionsReached }) {
  const reached = [queuesReached && plural(queuesReached, "queue"), subscriptionsReached && plural(subscriptionsReached, "subscription")];
  const way = viaAlternate ? "the alternate exchange" : plural(followed, "binding");
  return reached.some(Boolean)
    ? `Reaches ${reached.filter(Boolean).join(" and ")} through ${way}`
    : "Reaches no queue or subscription";
}
