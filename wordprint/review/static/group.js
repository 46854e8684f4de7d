// The labels in other recordings that seem to be the same person, and that a name will reach.

import { $, counted, el, fill, key, percent } from "./dom.js";
import { isOpen, isSame, queue } from "./queue.js";

let own = null;
/** What the user did to each member, by its title: "ticked", "unticked" or "removed". */
let chosen = new Map();

const title = (row) => `${row.label} in ${queue.recordings[row.recording].id}`;
const isLinked = (row) => row.group === own.group;
const others = () => queue.rows.filter((row) => row.status !== "confirmed" && !isSame(row, own));

function members() {
  return others()
    .filter((row) => isLinked(row) || chosen.has(title(row)))
    .sort((a, b) => isLinked(a) - isLinked(b) || b.link - a.link || a.recording - b.recording);
}

/** A doubtful link starts unticked, as it would spread a wrong name. So does a label that has a name. */
function stateOf(row) {
  return chosen.get(title(row)) ?? (own.sure && row.sure && isOpen(row) ? "ticked" : "unticked");
}

export function drawGroup(label) {
  if (!isSame(label, own)) chosen = new Map();
  own = label;
  draw();
}

function draw() {
  const [listed, scrolled] = [members(), $("members")?.scrollTop];
  const recordings = new Set(listed.map((row) => row.recording)).size;
  fill($("group"),
    el("legend", {}, listed.length ? `Seems to speak in ${counted(recordings, "other recording")}` : "Other recordings"),
    listed.length && el("button.quiet", { onclick: toggleGroup, "aria-keyshortcuts": "G" }, "Tick or untick all", key("G")),
    el("ul", { id: "members" }, listed.map(member)),
    adding()).hidden = queue.recordings.length < 2;
  $("members").scrollTop = scrolled;
}

function member(row) {
  const state = stateOf(row);
  const set = (wanted) => chosen.set(title(row), wanted);
  const box = el("input", { type: "checkbox", onchange: () => set(box.checked ? "ticked" : "unticked") });
  Object.assign(box, { checked: state === "ticked", disabled: state === "removed" });
  const [action, sign] = state === "removed" ? ["Put back", "↩"] : ["Someone else:", "✕"];
  const remove = () => (set(state === "removed" ? "unticked" : "removed"), draw());
  return el(`li.${state}`, {},
    el("div.row", {},
      el("label.row", {}, box, el("span.clipped", {}, title(row))),
      el("span.muted", {}, isLinked(row) ? percent(Math.min(own.link, row.link)) : "added"),
      el("button.quiet", { onclick: remove, "aria-label": `${action} ${title(row)}`, title: `${action} ${title(row)}` }, sign)),
    el("p.muted", { dir: "auto" }, row.name && `Named ${row.name}. `, row.quote ? `“${row.quote}”` : isLinked(row) && "Alike in wording, part or voice."));
}

/** The list may be long, so it is filled only when it is wanted. */
function adding() {
  let offered = [];
  const select = el("select", { "aria-label": "Add a label to the group" }, new Option("Add a label…", ""));
  select.onfocus = () => {
    offered = others().filter((row) => !isLinked(row) && !chosen.has(title(row)));
    offered.sort((a, b) => a.recording - b.recording);
    fill(select, new Option("Add a label…", ""), offered.map((row, place) => new Option(title(row), place)));
  };
  const add = () => select.value && (chosen.set(title(offered[select.value]), "ticked"), draw(), $("queue").focus());
  return el("div.row", {}, select, el("button", { onclick: add }, "Add"));
}

export function toggleGroup() {
  const listed = members().filter((row) => stateOf(row) !== "removed");
  const wanted = listed.some((row) => stateOf(row) === "unticked") ? "ticked" : "unticked";
  for (const row of listed) chosen.set(title(row), wanted);
  draw();
}

/** What naming the label on show decides for the rest: the ticked are that person, and the removed are not. */
export function groupDecisions(name) {
  const decision = (row) => ({ recording: row.recording, label: row.label, name, ruledOut: stateOf(row) === "removed" });
  return members().filter((row) => stateOf(row) !== "unticked").map(decision);
}
