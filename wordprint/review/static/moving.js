// Giving some sentences to another speaker of the recording, to a name, or to nobody.

import { $, el, fill, say } from "./dom.js";
import { completing } from "./names.js";
import { queue } from "./queue.js";

let asked = null;

/** Each of the `sentences` has its `turn`, its `number` there, its `text`, and whether it `isChosen`. */
export function askWhoSays(sentences, { labels, seen }, then) {
  if (!sentences.length) return say("This speech has no label, so it cannot be moved.");
  const { recording } = labels[0];
  const boxes = sentences.map(({ isChosen }) => Object.assign(el("input", { type: "checkbox" }), { checked: isChosen }));
  asked = { sentences, boxes, then, recording, seen };
  const turns = [...new Set(sentences.map(({ turn }) => turn.number))];
  const place = turns.length > 1 ? `Turns ${turns[0]} to ${turns.at(-1)}` : `Turn ${turns[0]}`;
  const others = labels.filter(({ label }) => sentences.some(({ turn }) => turn.label !== label));
  const speaker = ({ label, name, status }) =>
    el("button", { onclick: () => give({ to: label }) },
      name && name !== label ? `${name}${status === "named" ? "?" : ""} (${label})` : label);
  $("moving-note").textContent = `${place} of ${queue.recordings[recording].id}. Only the ticked sentences move.`;
  fill($("sentences"), sentences.map(({ text }, at) => el("li", {}, el("label", { dir: "auto" }, boxes[at], text))));
  fill($("speakers"), others.map(speaker));
  $("tick-sentences").hidden = sentences.length < 2;
  $("moving-fault").textContent = $("moved-to").value = "";
  $("moving").showModal();
  $("moved-to").focus();
  boxes.find((box) => box.checked)?.scrollIntoView({ block: "nearest" });
}

/** Sentences that follow each other in a turn make one decision. */
function give(target) {
  const { sentences, boxes, then, recording, seen } = asked;
  const decisions = [];
  for (const { turn, number } of sentences.filter((_, at) => boxes[at].checked)) {
    const last = decisions.at(-1);
    if (last?.turn === turn.number && last.sentences[1] === number - 1) last.sentences[1] = number;
    else decisions.push({ recording, seen, label: turn.written, turn: turn.number, sentences: [number, number], ...target });
  }
  if (!decisions.length) return ($("moving-fault").textContent = "Tick the sentences that are to move.");
  $("moving").close();
  then(decisions);
}

completing($("moved-to"), (name) => give({ name }));
$("move").onclick = () => $("moved-to").value.trim() && give({ name: $("moved-to").value.trim() });
$("move-to-nobody").onclick = () => give({ name: null });
$("tick-sentences").onclick = () => {
  const wanted = !asked.boxes.every((box) => box.checked);
  for (const box of asked.boxes) box.checked = wanted;
};
