// Starting the page: its two views, the keyboard, and news of what the archive has learned.

import { $, complain } from "./dom.js";
import { loadPeople, openPeople } from "./people.js";
import { queue } from "./queue.js";
import { openReview, reviewKeys } from "./review.js";
import { call, inTurn, isBusy } from "./server.js";

const POLL_MILLISECONDS = 2000;
const isReviewing = () => location.hash !== "#people";

async function route() {
  const reviewing = isReviewing();
  document.title = `${reviewing ? "Review" : "People"} · wordprint`;
  for (const id of ["review", "undo", "accept-all", "download", "help", "hints"]) $(id).hidden = !reviewing;
  $("people").hidden = reviewing;
  $("to-review").ariaCurrent = reviewing ? "page" : null;
  $("to-people").ariaCurrent = reviewing ? null : "page";
  await (reviewing ? openReview() : openPeople());
  if (!$("name").matches(":focus")) $(reviewing ? "queue" : "everyone").focus();
}

function onKey(event) {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const isTyping = event.target.matches("input:not([type=checkbox]), select") || document.querySelector("dialog[open]");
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

async function poll() {
  try {
    const { version, behind, failure } = await call("progress");
    $("learning").textContent = behind ? "Learning from your decisions…" : "";
    if (failure && failure !== poll.failure) complain(failure);
    poll.failure = failure;
    if (version !== queue.version && isReviewing() && !$("accepting").open) {
      await inTurn(() => openReview({ keepShown: true }).then(loadPeople));
    }
  } catch (error) {
    complain(error.message);
  }
  setTimeout(poll, POLL_MILLISECONDS);
}

for (const button of document.querySelectorAll("[data-close]")) button.onclick = () => button.closest("dialog").close();
$("help").onclick = () => $("keys").showModal();
$("use-keys").checked = localStorage.getItem("shortcuts") !== "off";
$("use-keys").onchange = ({ target }) => localStorage.setItem("shortcuts", target.checked ? "on" : "off");
addEventListener("keydown", onKey);
addEventListener("hashchange", () => inTurn(route));
inTurn(route);
inTurn(loadPeople).then(poll);
