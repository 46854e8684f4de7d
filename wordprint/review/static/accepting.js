// Accepting every name above a probability.

import { $, counted, say } from "./dom.js";
import { queue } from "./queue.js";
import { about } from "./steps.js";

let [named, accept] = [[], null];

/** A label that is still to check may have only half a name, however probable, so it is never swept up. */
export function askToAccept(then) {
  [named, accept] = [queue.listed.filter((row) => row.status === "named"), then];
  count();
  $("accepting").showModal();
  $("threshold").select();
}

function aboveThreshold() {
  const least = $("threshold").checkValidity() ? $("threshold").valueAsNumber / 100 : NaN;
  return named.filter((row) => row.probability >= least);
}

function count() {
  const { length } = aboveThreshold();
  Object.assign($("accept-them"), { textContent: `Accept ${counted(length, "label")}`, disabled: !length });
}

function submit() {
  const decisions = aboveThreshold().map((row) => ({ ...about(row), name: row.name }));
  if (!decisions.length) return;
  $("accepting").close();
  say(`Saving ${counted(decisions.length, "decision")}…`);
  accept(decisions);
}

$("accept-them").onclick = submit;
$("threshold").oninput = count;
$("threshold").addEventListener("keydown", (event) => event.key === "Enter" && (event.preventDefault(), submit()));
