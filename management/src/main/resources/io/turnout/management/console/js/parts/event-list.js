import { fill, h } from "../dom.js";
import { bytes, exactTime } from "../format.js";
import { textOrHex } from "../text.js";
import { eventDetails } from "./event-details.js";

const MOST_ROWS = 500;
const ROW_CHARACTERS = 200;

/** The latest events, of which one can be chosen, by pointer or arrow keys, to see it whole. */
export function eventList() {
  const shown = new WeakMap();
  const list = h("div.event-list.mono", { role: "listbox", tabindex: 0, "aria-label": "Events", onkeydown });
  const details = h("aside.details", { hidden: true, "aria-label": "The chosen event" });
  const element = h("div.events");
  let chosen = null;

  function choose(row) {
    chosen?.setAttribute("aria-selected", "false");
    chosen = row;
    details.hidden = !row;
    list.ariaActiveDescendantElement = row;
    if (row) {
      row.setAttribute("aria-selected", "true");
      row.scrollIntoView({ block: "nearest" });
      fill(details, eventDetails(shown.get(row), () => (choose(null), list.focus())));
    }
  }

  function onkeydown(event) {
    const from = chosen?.isConnected ? chosen : null;
    const targets = {
      ArrowDown: from ? (from.nextSibling ?? from) : list.firstChild,
      ArrowUp: from ? (from.previousSibling ?? from) : list.firstChild,
      Home: list.firstChild,
      End: list.lastChild,
      Escape: null,
    };
    if (event.key in targets) {
      event.preventDefault();
      choose(targets[event.key]);
    }
  }

  function rowOf(preview) {
    const { event, recordedMillis, bodyBytes } = preview;
    const row = h("div.event", { role: "option", "aria-selected": "false", onclick: () => choose(row) },
      h("span.muted", exactTime(recordedMillis)),
      h("span.clip", textOrHex(event, "key")),
      h("span.clip.muted", textOrHex(event, "body").slice(0, ROW_CHARACTERS)),
      h("span.muted", bytes(bodyBytes)));
    shown.set(row, preview);
    return row;
  }

  return {
    element,
    isEmpty: () => !list.firstChild,
    clear(instead) {
      choose(null);
      fill(list);
      fill(element, instead);
    },
    add(previews, { newestFirst }) {
      if (previews.length === 0) return;
      if (!list.firstChild) fill(element, list, details);
      if (newestFirst) list.prepend(...previews.map(rowOf).reverse());
      else list.append(...previews.map(rowOf));
      while (list.childElementCount > MOST_ROWS) list.lastChild.remove();
    },
  };
}
