import { stream } from "../api.js";
import { fill, h } from "../dom.js";
import { count, plural } from "../format.js";
import { visible } from "../text.js";
import { button } from "./controls.js";
import { eventList } from "./event-list.js";
import { empty } from "./states.js";

const PAGE = 100;

/** The card in which a range of the journal is read a page at a time, or played. */
export function history(signal, problem) {
  const events = eventList();
  const title = h("h2");
  const progress = h("span.muted", { role: "status" });
  const buttons = h("div.toolbar");
  let running = new AbortController();

  /** Resolves to the last update, or to null if the stream failed or was stopped. */
  async function read(query, newestFirst, onUpdate) {
    running.abort();
    running = new AbortController();
    const wanted = AbortSignal.any([signal, running.signal]);
    let last = null;
    problem.show(null);
    fill(progress);
    events.clear(h("div.empty", h("p", "Reading the journal…")));
    try {
      await stream("replay", query, wanted, update => {
        events.add(update.events, { newestFirst });
        onUpdate((last = update));
      });
    } catch (error) {
      problem.show(error.message);
      fill(buttons);
      if (events.isEmpty()) events.clear(empty("alert", "Nothing was read", "The reason is above."));
      return null;
    }
    if (wanted.aborted) return null;
    if (events.isEmpty()) {
      events.clear(empty("journal", "No events here", "Nothing in this range matches the exchange and pattern."));
    }
    return last;
  }

  /** Each page is known by the sequence after which it begins. */
  async function browse(query, pages = [null]) {
    let after;
    fill(title, "Events");
    const last = await read({ ...query, after: pages.at(-1), limit: PAGE }, false, update => {
      after = update.events.at(-1)?.event.sequence ?? after;
    });
    if (!last) return;
    const before = (pages.length - 1) * PAGE;
    const hadFocus = buttons.contains(document.activeElement) && document.activeElement.textContent;
    const earlier = button("Earlier", () => browse(query, pages.slice(0, -1)));
    const later = button("Later", () => browse(query, [...pages, after]));
    earlier.disabled = pages.length === 1;
    later.disabled = !last.more;
    fill(progress, last.played > 0 && `${count(before + 1)} to ${count(before + last.played)}`);
    fill(buttons, earlier, later);
    [earlier, later].find(({ textContent }) => textContent === hadFocus)?.focus();
  }

  async function play(query) {
    const verb = query.into ? " republished" : "";
    let played = 0;
    const report = state => fill(progress, `${state}: ${plural(played, "event")}${verb}`);
    fill(title, query.into ? `Replay into ${visible(query.into)}` : "Replay");
    fill(buttons, button("Stop", () => (running.abort(), report("Stopped"), fill(buttons))));
    if (await read(query, true, update => ((played = update.played), report("Playing")))) {
      report("Finished");
      fill(buttons);
    }
  }

  return { element: h("section.card.fill", h("header", title, progress, buttons), events.element), browse, play };
}
