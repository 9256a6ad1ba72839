import { get, hasToken, logOut, logins } from "./api.js";
import { fill } from "./dom.js";
import { shell } from "./shell.js";
import { applyTheme } from "./theme.js";
import { login } from "./views/login.js";

let page = new AbortController();

function show(build) {
  page.abort();
  page = new AbortController();
  fill(document.body, build(page.signal));
  document.querySelector(".login input")?.focus();
}

const showLogin = message => show(() => login(message, enter));

async function enter() {
  try {
    const session = await get("session");
    show(signal => shell(session, signal, leave));
  } catch (error) {
    if (error.status !== 401) showLogin(error.message);
  }
}

async function leave() {
  page.abort();
  await logOut().then(
    () => showLogin(),
    () => showLogin("This browser is logged out, but the server could not be told."),
  );
}

logins.addEventListener("expired", () => showLogin("Your session has ended. Log in again."));
applyTheme();
if (hasToken()) enter();
else showLogin();
