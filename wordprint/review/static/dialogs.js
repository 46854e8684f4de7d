// Asking the user a question.

import { $ } from "./dom.js";
import { completing } from "./names.js";

let answer = null;

/** Ask for a name. The dialog stays, with what was typed, until `then` has taken it without an error. */
export function askName({ title, note, value = "", action }, then) {
  answer = then;
  $("asking-title").textContent = title;
  $("asking-note").textContent = note;
  $("asking-fault").textContent = "";
  $("asked-save").textContent = action;
  $("asked").value = value;
  $("asking").showModal();
  $("asked").focus();
  $("asked").select();
}

async function reply(name) {
  if (!name || $("asked-save").disabled) return;
  [$("asked").value, $("asked-save").disabled] = [name, true];
  try {
    await answer(name);
    $("asking").close();
  } catch (error) {
    $("asking-fault").textContent = error.message;
    $("asked").focus();
  }
  $("asked-save").disabled = false;
}

/** Ask before doing something that may be a mistake. Cancel has the focus. */
export function askFirst({ title, note, action }, then) {
  $("checking-title").textContent = title;
  $("checking-note").textContent = note;
  Object.assign($("checked"), { textContent: action, onclick: () => ($("checking").close(), then()) });
  $("checking").showModal();
}

completing($("asked"), reply);
$("asked-save").onclick = () => reply($("asked").value.trim());
