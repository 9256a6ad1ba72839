import { logIn } from "../api.js";
import { h } from "../dom.js";
import { brand, field, form } from "../parts/controls.js";
import { notice } from "../parts/states.js";

const REFUSALS = {
  "Login failed": "That name and password were refused.",
  "Not management user": "This user needs the management, monitoring or administrator tag.",
};

export function login(message, onLoggedIn) {
  const problem = notice();
  const name = h("input", { name: "name", autocomplete: "username", autocapitalize: "off", required: true });
  const password = h("input", { name: "password", type: "password", autocomplete: "current-password" });
  const submit = h("button.primary", "Log in");

  async function send() {
    submit.disabled = true;
    try {
      await logIn(name.value, password.value);
      await onLoggedIn();
    } catch (error) {
      problem.show(REFUSALS[error.message] ?? error.message);
      submit.disabled = false;
      password.value = "";
      password.focus();
    }
  }

  document.title = "Log in · Turnout";
  problem.show(message);
  return h("main.login",
    brand(),
    form("form.card", send,
      h("div", h("h1", "Log in"), h("p.muted", "With the same user as for AMQP and STOMP.")),
      problem.element,
      field("User", name),
      field("Password", password),
      submit));
}
