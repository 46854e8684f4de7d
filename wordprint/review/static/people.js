// The people view: appearances, telling phrases, aliases and merging.

import { askFirst, askName } from "./dialogs.js";
import { $, activate, counted, el, fill, folded, say } from "./dom.js";
import { knowPeople, wordsOf } from "./names.js";
import { call, inTurn, isBusy, recall, remember } from "./server.js";

const MOST_LISTED = 300;
let everyone = [];
let listed = [];
let current = null;

export async function loadPeople() {
  everyone = (await call("people")).people.sort((one, other) => other.recordings - one.recordings);
  knowPeople(everyone);
}

export async function openPeople(name = recall("person")) {
  await loadPeople();
  drawList();
  await show(everyone.some((person) => person.name === name) ? name : listed[0]?.name);
  const { duplicates } = await call("duplicates");
  fill($("duplicates"), duplicates.length ? duplicates.map(duplicate) : el("li.muted", {}, "No two names look like one person's."));
}

function drawList() {
  const wanted = wordsOf($("search").value);
  const fits = (text) => wanted.every((word) => text.includes(word));
  const found = everyone.filter(({ name, aliases }) => fits(folded([name, ...aliases].join(" "))));
  listed = found.slice(0, MOST_LISTED);
  const cut = found.length > listed.length ? `, ${MOST_LISTED} shown` : "";
  $("headcount").textContent = counted(found.length, "person", "people") + cut;
  const option = ({ name, recordings }, place) =>
    el("div", {
      role: "option",
      id: `person-${place}`,
      "aria-selected": name === current,
      "aria-label": `${name}, ${counted(recordings, "recording")}`,
      onclick: () => inTurn(() => show(name)),
    }, el("b", {}, name), el("span.muted", {}, recordings.toLocaleString("en")));
  fill($("everyone"), listed.map(option));
}

const personCalled = (name) => call(`person?${new URLSearchParams({ name })}`);
const place = () => listed.findIndex((person) => person.name === current);

async function show(name) {
  current = name;
  remember("person", name ?? null);
  activate($("everyone"), $(`person-${place()}`));
  if (!name) return fill($("person"), el("p.muted", {}, "Confirm a name, and that person appears here."));
  const person = await personCalled(name);
  const words = person.appearances.reduce((sum, each) => sum + each.words, 0);
  const facts = [counted(person.recordings, "recording"), counted(words, "word"), person.has_biography && "has a biography"];
  const alias = (spelling) =>
    el("li.row", {}, spelling,
      el("button.quiet", { "aria-label": `Separate ${spelling}`, onclick: () => askToSeparate(spelling, person.name) }, "Separate"));
  const cells = (tag, ...texts) => el("tr", {}, texts.map((text) => el(tag, {}, text)));
  fill($("person"),
    el("div.heading", {},
      el("h2", {}, person.name),
      el("button", { onclick: () => askToRename(person.name) }, "Rename…"),
      el("button", { onclick: () => askToMerge(person.name) }, "Merge into…")),
    el("p.muted", {}, facts.filter(Boolean).join(" · ")),
    el("h3", {}, "Telling phrases"),
    person.phrases.length
      ? el("ul.chips", {}, person.phrases.map((phrase) => el("li", {}, phrase)))
      : el("p.muted", {}, "None stands out yet."),
    el("h3", {}, "Aliases"),
    person.aliases.length ? el("ul.chips", {}, person.aliases.map(alias)) : el("p.muted", {}, "None."),
    el("h3", {}, "Appearances"),
    el("table", {},
      el("thead", {}, cells("th", "Recording", "Show", "Date", "Words")),
      el("tbody", {}, person.appearances.map((each) =>
        cells("td", each.recording, each.show, each.date, each.words.toLocaleString("en"))))));
}

function duplicate({ name, of, reason }) {
  return el("li", {},
    el("div", {}, `${name} → ${of}`, el("p.muted", {}, reason)),
    el("button", { "aria-label": `Merge ${name} into ${of}`, onclick: () => isBusy() || inTurn(() => merge(name, of)) }, "Merge"));
}

function askToRename(name) {
  const note = "The old name stays as an alias.";
  askName({ title: `Rename ${name}`, note, value: name, action: "Rename" }, (to) => change("rename", name, to));
}

function askToMerge(name) {
  const note = "This name becomes an alias of the one that you choose. You can separate them again.";
  askName({ title: `Merge ${name} into…`, note, action: "Merge" }, (to) => merge(name, to));
}

async function merge(name, into) {
  const [one, other] = await Promise.all([name, into].map(personCalled));
  const theirs = new Set(other.appearances.map((each) => each.recording));
  const shared = one.name === other.name ? [] : one.appearances.filter((each) => theirs.has(each.recording));
  if (!shared.length) return change("merge", one.name, other.name);
  const note = `Both speak in ${shared[0].recording}${shared.length > 1 ? ` and ${shared.length - 1} more` : ""}, so they may be two people.`;
  $("asking").close();
  askFirst({ title: `Merge ${one.name} into ${other.name}?`, note, action: "Merge" }, () => inTurn(() => change("merge", one.name, other.name)));
}

function askToSeparate(alias, name) {
  const note = `This takes back the merge or the rename that made it a name of ${name}. The speech that came with it is no longer ${name}'s.`;
  askFirst({ title: `Separate ${alias}?`, note, action: "Separate" }, () => inTurn(() => change("unmerge", alias)));
}

async function change(kind, name, to) {
  const kept = (await call(`people/${kind}`, { name, to })).name;
  $("asking").close();
  $("search").value = "";
  await openPeople(kept);
  $("everyone").focus();
  say(`Saved: ${name} is ${kind === "unmerge" ? "no longer" : "now"} ${kept}.`);
}

$("search").oninput = drawList;
$("search").addEventListener("keydown", ({ key }) => key === "Enter" && listed[0] && inTurn(() => show(listed[0].name)));
$("everyone").onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  inTurn(() => listed[place() + step] && show(listed[place() + step].name));
};
