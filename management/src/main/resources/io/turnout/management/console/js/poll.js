import { get } from "./api.js";

/** Asks again and again until the signal ends it. Returns a function that asks at once and drops any older answer. */
export function poll({ path, query, everyMillis, signal, onAnswer, onError }) {
  let timer;
  let asking = new AbortController();

  async function ask() {
    clearTimeout(timer);
    asking.abort();
    asking = new AbortController();
    const wanted = AbortSignal.any([signal, asking.signal]);
    try {
      const answer = await get(path, query?.(), wanted);
      if (!wanted.aborted) onAnswer(answer);
    } catch (error) {
      if (!wanted.aborted) onError(error);
    }
    if (!wanted.aborted) timer = setTimeout(ask, everyMillis);
  }

  signal.addEventListener("abort", () => clearTimeout(timer));
  ask();
  return ask;
}

/** Turns two readings of a counter into a rate. A counter that fell has lost one of its parts, and gives none. */
export const perSecond = (now, before, millis) => (now >= before && millis > 0 ? ((now - before) * 1000) / millis : null);
