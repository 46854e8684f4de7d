// Starting the page: its views, the keyboard, and news of what the archive has learned.

import { $, complain, withdraw } from "./dom.js";
import { loadPeople, openPeople } from "./people.js";
import { queue } from "./queue.js";
import { catchUp, openReview, reviewKeys } from "./review.js";
import { openSearch } from "./search.js";
import { call, inTurn, isBusy } from "./server.js";

const POLL_MILLISECONDS = 1000;
let hasRecordings = true;
let trouble = null;

const VIEWS = {
  review: { title: "Review", open: openReview, focus: "queue" },
  people: { title: "People", open: openPeople, focus: "everyone" },
  finder: { title: "Search", open: openSearch, focus: "query" },
};
const view = () => ({ "#people": "people", "#find": "finder" })[location.hash] ?? (hasRecordings ? "review" : "people");
const isReviewing = () => view() === "review";
const isAsking = () => Boolean(document.querySelector("dialog[open]"));

async function route() {
  const { title, open, focus } = VIEWS[view()];
  document.title = `${title} · wordprint`;
  for (const id of ["undo", "redo", "accept-all", "download", "help", "hints"]) $(id).hidden = !isReviewing();
  for (const id of Object.keys(VIEWS)) {
    $(id).hidden = id !== view();
    $(`to-${id}`).ariaCurrent = id === view() ? "page" : null;
  }
  $("to-review").hidden = !hasRecordings;
  withdraw();
  $("player").pause();
  await open();
  if (!$("name").matches(":focus")) $(focus).focus();
}

function onKey(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const isTyping = event.target.matches("input:not([type=checkbox]), select:not(#which)") || isAsking();
  const isPressing = key === "Enter" && event.target.matches("button, a");
  // AltGr counts as Ctrl and Alt, and many keyboards need it for the brackets.
  const isChord = (event.ctrlKey || event.metaKey || event.altKey) && !"[]".includes(key);
  const action = key === "?" ? () => $("keys").showModal() : reviewKeys[key];
  if (!action || event.defaultPrevented || isTyping || isPressing || isChord) return;
  if (!isReviewing() || !$("use-keys").checked) return;
  event.preventDefault();
  // A key that is held down must not decide label after label.
  if (!event.repeat || ("jk[]".includes(key) && !isBusy())) action();
}

/** The second click of a double click would land on whatever the first one brought up. */
function onClick(event) {
  if (!event.detail || !event.target.closest("button")) return;
  if (event.detail > 1) event.stopPropagation();
  // With the focus left on the button, Enter would press it again.
  if (isReviewing() && !isAsking()) $("queue").focus();
}

/** Trouble is told of once, and its message goes when it does. */
function report(message) {
  if (message === trouble) return;
  if (message) complain(message);
  else withdraw(trouble);
  trouble = message;
}

async function poll() {
  try {
    const { version, behind, failure } = await call("progress");
    $("learning").textContent = behind ? "Learning from your decisions…" : "";
    report(failure);
    if (version > queue.version && isReviewing() && !isAsking()) {
      await inTurn(() => catchUp().then(loadPeople), { unasked: true });
    }
  } catch (error) {
    report(error.message);
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

for (const button of document.querySelectorAll("[data-close]")) button.onclick = () => button.closest("dialog").close();
$("help").onclick = () => $("keys").showModal();
$("use-keys").checked = localStorage.getItem("shortcuts") !== "off";
$("use-keys").onchange = ({ target }) => localStorage.setItem("shortcuts", target.checked ? "on" : "off");
addEventListener("keydown", onKey);
addEventListener("click", onClick, { capture: true });
addEventListener("hashchange", () => inTurn(route));
inTurn(async () => {
  hasRecordings = (await call("progress")).recordings > 0;
  await route();
  await loadPeople();
}).then(poll);
