import { perSecond, poll } from "./poll.js";

export const HISTORY_MILLIS = 300_000;

/** Reads the server's status each second, whichever view is open. Fires "change". */
export class Pulse extends EventTarget {
  samples = [];
  status = null;
  error = null;

  constructor(signal) {
    super();
    poll({
      path: "status",
      everyMillis: 1000,
      signal,
      onAnswer: status => this.#change(status, null),
      onError: error => this.#change(null, error),
    });
  }

  #change(status, error) {
    if (status) {
      this.samples = this.samples.filter(({ time }) => time > status.time - HISTORY_MILLIS && time < status.time);
      this.samples.push(this.status ? sample(status, this.status) : { time: status.time });
    }
    this.status = status;
    this.error = error;
    this.dispatchEvent(new Event("change"));
  }
}

function sample(now, before) {
  const rate = name => perSecond(now[name], before[name], now.time - before.time);
  return {
    time: now.time,
    published: rate("published"),
    delivered: rate("delivered"),
    acked: rate("acked"),
    ready: now.ready,
    unacked: now.unacked,
    ...now.latency,
  };
}
