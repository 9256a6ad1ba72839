// The token travels in a header. A cookie would also go to every other port of this host.
const TOKEN = "turnout.session";
const PATIENCE_MILLIS = 10_000;

/** Fires "expired" when the server no longer knows this login. */
export const logins = new EventTarget();

export class Unreachable extends Error {
  constructor() {
    super("The server does not answer.");
  }
}

export async function logIn(name, password) {
  const basic = btoa(String.fromCharCode(...new TextEncoder().encode(`${name}:${password}`)));
  localStorage.removeItem(TOKEN);
  const response = await send("POST", "session", { headers: { Authorization: `Basic ${basic}` } });
  localStorage.setItem(TOKEN, (await response.json()).token);
}

export async function logOut() {
  const ended = send("DELETE", "session");
  localStorage.removeItem(TOKEN);
  await ended;
}

export const hasToken = () => localStorage.getItem(TOKEN) !== null;

export async function get(path, query, signal) {
  const limit = AbortSignal.any([AbortSignal.timeout(PATIENCE_MILLIS), ...(signal ? [signal] : [])]);
  return (await send("GET", path, { query, signal: limit })).json();
}

/** Hands on each of a stream's updates. Resolves when it ends or is stopped, and rejects if it is refused or cut. */
export async function stream(path, query, signal, onUpdate) {
  try {
    const response = await send("POST", path, { query, signal });
    for await (const update of serverSentEvents(response.body)) {
      if (update.error) throw new Error(update.error);
      onUpdate(update);
      if (update.done) return;
    }
    throw new Unreachable();
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}

const sessionHeader = () => ({ "X-Console-Session": localStorage.getItem(TOKEN) ?? "none" });

async function send(method, path, { query = {}, headers = sessionHeader(), signal } = {}) {
  const given = new URLSearchParams(Object.entries(query).filter(([, value]) => value != null));
  const response = await fetch(`console/api/${path}?${given}`, { method, headers, signal }).catch(unreachable);
  if (response.ok) return response;
  if (response.status === 401 && !headers.Authorization) {
    localStorage.removeItem(TOKEN);
    logins.dispatchEvent(new Event("expired"));
  }
  const { reason } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(reason ?? `The server answered ${response.status}.`), { status: response.status });
}

async function* serverSentEvents(body) {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; !(chunk = await reader.read().catch(unreachable)).done; ) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    for (const line of lines) {
      if (line.startsWith("data:")) yield JSON.parse(line.slice("data:".length), keepLongNumbers);
    }
  }
}

/** A header may hold 64 bits, which a JavaScript number would round. */
const keepLongNumbers = (key, value, context) =>
  Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;

function unreachable() {
  throw new Unreachable();
}
