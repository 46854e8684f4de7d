// The labels in other recordings that seem to be the same person, and that a name will reach.

import { $, counted, el, fill, key, percent } from "./dom.js";
import { isOpen, isSame, queue } from "./queue.js";
import { about } from "./steps.js";

let own = null;
/** What the user did to each member, by its title: "ticked", "unticked" or "removed". */
let chosen = new Map();
/** The members as they were drawn, since a decision is about those and no others. */
let listed = [];

const title = (row) => `${row.label} in ${queue.recordings[row.recording].id}`;
const isLinked = (row) => row.group === own.group;
const others = () => queue.rows.filter((row) => row.status !== "confirmed" && !isSame(row, own));

function members() {
  return others()
    .filter((row) => isLinked(row) || chosen.has(title(row)))
    .sort((a, b) => isLinked(a) - isLinked(b) || b.link - a.link || a.recording - b.recording);
}

/** A doubtful link starts unticked, as it would spread a wrong name. So does a label that has a name. */
function tickOf(row) {
  return chosen.get(title(row)) ?? (own.sure && row.sure && isOpen(row) ? "ticked" : "unticked");
}

export function drawGroup(label) {
  if (!isSame(label, own)) chosen = new Map();
  own = label;
  draw();
}

function draw() {
  const scrolled = $("members")?.scrollTop;
  listed = members();
  const recordings = new Set(listed.map((row) => row.recording)).size;
  fill($("group"),
    el("legend", {}, listed.length ? `Seems to speak in ${counted(recordings, "other recording")}` : "Other recordings"),
    listed.length && el("button.quiet", { onclick: toggleGroup, "aria-keyshortcuts": "G" }, "Tick or untick all", key("G")),
    el("ul", { id: "members" }, listed.map(member)),
    adding()).hidden = queue.recordings.length < 2;
  $("members").scrollTop = scrolled;
}

function member(row) {
  const state = tickOf(row);
  const set = (wanted) => chosen.set(title(row), wanted);
  const box = el("input", { type: "checkbox", id: `tick ${title(row)}`, onchange: () => set(box.checked ? "ticked" : "unticked") });
  Object.assign(box, { checked: state === "ticked", disabled: state === "removed" });
  const [action, sign] = state === "removed" ? ["Put back", "↩"] : ["Someone else:", "✕"];
  const remove = () => (set(state === "removed" ? "unticked" : "removed"), draw());
  return el(`li.${state}`, {},
    el("div.row", {},
      el("label.row", {}, box, el("span", {}, title(row))),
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
  const kept = listed.filter((row) => tickOf(row) !== "removed");
  const wanted = kept.some((row) => tickOf(row) === "unticked") ? "ticked" : "unticked";
  for (const row of kept) chosen.set(title(row), wanted);
  draw();
}

/** Ruling a name out changes the members' answers, but not who is the same person. */
export function keepTicks() {
  for (const row of listed) chosen.set(title(row), tickOf(row));
}

/** What a decision about the label on show means for the rest: the ticked share it, and the removed are not that person. */
export function groupDecisions(name) {
  const reached = listed.filter((row) => tickOf(row) === "ticked" || (tickOf(row) === "removed" && name !== null));
  return reached.map((row) => ({ ...about(row), name, ruledOut: tickOf(row) === "removed" }));
}
