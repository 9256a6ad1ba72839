import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { period, plural } from "../format.js";
import { button, codeInput, exchangeSelect, field, form } from "../parts/controls.js";
import { history } from "../parts/history.js";
import { replayDialog } from "../parts/replay-dialog.js";
import { empty, notice } from "../parts/states.js";
import { timeline } from "../parts/timeline.js";

export function journal(context) {
  const { session, vhost, signal } = context;
  if (!session.hasJournal) {
    return h("section.card", empty("journal", "No journal", "This server keeps everything in memory. Start it with --data to record events."));
  }
  const problem = notice();
  const exchange = exchangeSelect(context, problem.showError);
  const pattern = codeInput({ name: "pattern", value: "#" });
  const reader = history(signal, problem);
  const summary = h("h2", { role: "status" }, "Loading…");
  const plot = h("div");
  let range = null;

  const query = () => ({ vhost, exchange: exchange.value, pattern: pattern.value, from: range.from, until: range.until });
  const browse = () => reader.browse(query());
  const bars = timeline(chosen => {
    range = chosen;
    const events = range.events !== undefined && h("span.muted", ` · ${plural(range.events, "event")} on all exchanges`);
    fill(summary, period(range.from, range.until), events);
    browse();
  });
  const dialog = replayDialog(context, problem.showError, choice => reader.play({ ...query(), ...choice }));
  const zoom = button("Zoom in", () => load({ from: range.from, until: range.until }));
  const controls = form("form.toolbar", browse,
    field("Exchange", exchange),
    field("Pattern", pattern, "wide"),
    button("Replay…", () => dialog.open(query())),
    h("button.primary", "Browse"));
  exchange.onchange = browse;

  function showsRange(has) {
    zoom.disabled = controls.hidden = reader.element.hidden = !has;
  }

  async function load(span) {
    try {
      const answer = await get("timeline", span, signal);
      showsRange(answer.bars > 0);
      if (answer.bars > 0) {
        fill(plot, bars.element);
        bars.show(answer);
      } else {
        fill(summary, "Timeline");
        fill(plot, empty("journal", "The journal is empty", "Events appear here once they are published."));
      }
    } catch (error) {
      if (!signal.aborted) problem.show(error.message);
    }
  }

  showsRange(false);
  load();
  return [
    h("section.card", h("header", summary, zoom, button("Show all", () => load())), plot),
    controls,
    problem.element,
    reader.element,
    dialog.element,
  ];
}
