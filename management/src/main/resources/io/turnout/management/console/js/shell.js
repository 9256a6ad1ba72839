import { Unreachable } from "./api.js";
import { fill, h } from "./dom.js";
import { brand, field, iconButton, options } from "./parts/controls.js";
import { icon } from "./parts/icons.js";
import { empty, notice } from "./parts/states.js";
import { Pulse } from "./pulse.js";
import { visible } from "./text.js";
import { toggleTheme } from "./theme.js";
import { journal } from "./views/journal.js";
import { overview } from "./views/overview.js";
import { queues } from "./views/queues.js";
import { routes } from "./views/routes.js";
import { tail } from "./views/tail.js";

const VIEWS = [
  { id: "overview", title: "Overview", about: "Rates, latency and backlog, across all your virtual hosts.", build: overview },
  { id: "queues", title: "Queues", about: "What is waiting, and who is slow to take it.", build: queues },
  { id: "routes", title: "Routes", about: "Type a key to see where an event would go.", build: routes },
  { id: "tail", title: "Live tail", about: "Watch events as they pass, without taking them from anyone.", build: tail },
  { id: "journal", title: "Journal", about: "Choose a stretch of history to browse or replay.", build: journal },
];

/** The frame around the views: navigation, the virtual host, and the state of the server. */
export function shell(session, signal, onLogOut) {
  const pulse = new Pulse(signal);
  const links = VIEWS.map(({ id, title }) => h("a", { href: `#${id}` }, icon(id), title));
  const hosts = h("select", { name: "vhost", onchange: open }, options(session.virtualHosts));
  const heading = h("div");
  const state = h("span.badge", { role: "status" }, "Connecting");
  const alarm = notice("warning");
  const content = h("div.view");
  const main = h("main", { tabindex: -1 }, h("header", heading, state), alarm.element, content);
  let shown = new AbortController();

  function open() {
    shown.abort();
    shown = new AbortController();
    const view = VIEWS.find(({ id }) => location.hash === `#${id}`) ?? VIEWS[0];
    const context = { session, pulse, vhost: hosts.value, signal: AbortSignal.any([signal, shown.signal]) };
    links.forEach((link, index) => (link.ariaCurrent = VIEWS[index] === view ? "page" : null));
    document.title = `${view.title} · Turnout`;
    fill(heading, h("h1", view.title), h("p.muted", view.about));
    fill(content, session.virtualHosts.length > 0
      ? view.build(context)
      : h("section.card", empty("alert", "No virtual host", "This user has no permissions in any virtual host.")));
  }

  pulse.addEventListener("change", () => {
    const { error, status } = pulse;
    main.classList.toggle("disconnected", error !== null);
    state.className = `badge ${error ? "warning" : "good"}`;
    state.textContent = error ? "Disconnected" : "Connected";
    alarm.show(error ? `${error.message} ${error instanceof Unreachable ? "Trying again…" : ""}` : status.alarm);
  });
  addEventListener("hashchange", () => (open(), main.focus()), { signal });
  open();

  const account = h("div.account",
    h("span.clip", visible(session.user)),
    iconButton("theme", "Switch between light and dark", toggleTheme),
    iconButton("leave", "Log out", onLogOut));
  return h("div.shell",
    h("aside.sidebar", brand(), field("Virtual host", hosts), h("nav", { "aria-label": "Views" }, links), account),
    main);
}
