import { fill, h } from "../dom.js";
import { dayAndTime, exactTime, plural, time } from "../format.js";

const DAY_MILLIS = 86_400_000;
const MOST_LABELS = 8;
const BARS_PER_LABEL = [1, 2, 5, 10, 15, 20, 30];

/** Bars of events over time, of which a run is chosen by dragging, or with the arrow keys and shift. */
export function timeline(onChoose) {
  const label = "Timeline. Drag to choose a range, or use the arrow keys with shift.";
  const element = h("div.bars", { role: "group", tabindex: 0, "aria-label": label });
  let data;
  let bars = [];
  let anchor;
  let head;

  const timeOf = index => data.startMillis + index * data.stepMillis;
  const within = index => Math.max(0, Math.min(bars.length - 1, index));

  function range() {
    const [first, last] = [Math.min(anchor, head), Math.max(anchor, head)];
    const events = data.counts?.slice(first, last + 1).reduce((sum, count) => sum + count, 0);
    return { first, last, from: timeOf(first), until: timeOf(last + 1), events };
  }

  function choose(nextAnchor, nextHead) {
    [anchor, head] = [within(nextAnchor), within(nextHead)];
    const { first, last } = range();
    bars.forEach((bar, index) => bar.classList.toggle("chosen", index >= first && index <= last));
  }

  function indexAt({ clientX }) {
    const box = element.getBoundingClientRect();
    return Math.floor((bars.length * (clientX - box.left)) / box.width);
  }

  element.onpointerdown = event => {
    element.setPointerCapture(event.pointerId);
    choose(indexAt(event), indexAt(event));
  };
  element.onpointermove = event => element.hasPointerCapture(event.pointerId) && choose(anchor, indexAt(event));
  element.onlostpointercapture = () => onChoose(range());
  element.onkeydown = event => {
    const next = { ArrowLeft: head - 1, ArrowRight: head + 1, Home: 0, End: bars.length }[event.key];
    if (next !== undefined) {
      event.preventDefault();
      choose(event.shiftKey ? anchor : next, next);
      onChoose(range());
    }
  };

  function show(answer) {
    data = answer;
    const most = Math.max(1, ...(data.counts ?? []));
    const format = data.stepMillis * data.bars > DAY_MILLIS ? dayAndTime : data.stepMillis < 1000 ? exactTime : time;
    bars = Array.from({ length: data.bars }, (_, index) => {
      const count = data.counts?.[index];
      const height = count === undefined ? 12 : count && Math.max(2, (96 * count) / most);
      const title = format(timeOf(index)) + (count === undefined ? "" : `: ${plural(count, "event")}`);
      return h("div.bar", { title }, h("i", { style: { height: `${height}%` } }));
    });
    const labelMillis = data.stepMillis * BARS_PER_LABEL.find(every => every * MOST_LABELS >= data.bars);
    const ticks = [...bars.keys()].filter(index => timeOf(index) % labelMillis === 0 && Math.abs(index / data.bars - 0.5) < 0.46);
    fill(element, bars,
      ticks.map(index => h("span.tick.x", { style: { left: `${(100 * index) / data.bars}%` } }, format(timeOf(index)))));
    choose(0, bars.length);
    onChoose(range());
  }

  return { element, show };
}
