// The review view: going through the queue, and deciding.

import { askToAccept } from "./accepting.js";
import { askFirst } from "./dialogs.js";
import { $, complain, el, percent, say, withdraw } from "./dom.js";
import { groupDecisions, keepTicks, toggleGroup } from "./group.js";
import { askWhoSays } from "./moving.js";
import { completing, knowName, proposeNames } from "./names.js";
import { play } from "./player.js";
import { arrange, chosenRecording, drawQueue, isOpen, isSame, loadQueue, placeOf, queue, stateOf, updateRows } from "./queue.js";
import { call, inTurn, isBusy, recall, remember, request } from "./server.js";
import { about, offerRedo, ownLastStep, redo, save, undo } from "./steps.js";
import { chosenSpeech, currentTurn, drawTranscript, nextEvidence, stepTurn } from "./transcript.js";
import { drawVerdict } from "./verdict.js";

const REACTION_MILLISECONDS = 300;
const reactionTime = () => new Promise((done) => setTimeout(done, REACTION_MILLISECONDS));

/** The label on show, and its recording's turns and labels. */
let own = null;
let transcript = null;

async function show(row) {
  if (!row) return;
  transcript = await call(`recordings/${row.recording}`);
  updateRows(transcript.labels);
  if (!isSame(row, own) && !$("name").matches(":focus")) $("name").value = "";
  const focused = document.activeElement.id;
  queue.current = own = transcript.labels.find((each) => isSame(each, row)) ?? transcript.labels[0];
  remember("place", { which: $("which").value, ...about(own) });
  proposeNames([own, ...transcript.labels].flatMap((each) => each.candidates.map(({ name }) => name)));
  drawQueue();
  drawVerdict(own, transcript.turns, decide);
  drawTranscript(transcript, own, reassign);
  if (document.activeElement === document.body) ($(focused) ?? $("queue")).focus();
}

export async function openReview() {
  const place = recall("place");
  loadQueue(await call("queue"), place?.which);
  offerRedo();
  await show(place ?? queue.listed[0]);
}

/** Show what was learned, or decided elsewhere. A key that was already on its way must not accept it. */
export async function catchUp() {
  const offer = () => JSON.stringify([own.seen, own.status, own.candidates.map(({ name }) => name), groupDecisions("")]);
  const [before, offered] = [own, own && offer()];
  await openReview();
  if (!before || offer() === offered) return;
  inTurn(() => reactionTime().then(() => own.seen !== before.seen && say(`Changed elsewhere: ${stateOf(own)}.`)));
}

/** If the server refuses a step as stale, show what has changed instead. */
function saving(work) {
  return inTurn(() =>
    work().catch(async (error) => {
      const { stale } = error.refusal ?? {};
      if (!stale) throw error;
      await openReview();
      const more = stale.length > 1 ? `, and ${stale.length - 1} more changed too` : "";
      const row = queue.rows.find((each) => isSame(each, stale[0]));
      complain(stale[0].turn ? error.message : `Nothing was saved, because meanwhile ${stateOf(row)}${more}.`);
    }));
}

/** A decision is about what is on the screen when it is made, so none is taken while that is changing. */
function decide({ name, ruledOut = false }) {
  if (isBusy()) return say("That was not saved, as the page was still changing.");
  const decisions = [{ ...about(own), name, ruledOut }, ...(ruledOut ? [] : groupDecisions(name))];
  const place = placeOf(own);
  const following = [...queue.listed.slice(place + 1), ...queue.listed.slice(0, place)];
  if (ruledOut) keepTicks();
  $("name").value = "";
  saving(async () => {
    // However quick the save, a key that is struck twice must not find the next label there.
    const [{ account }] = await Promise.all([save(decisions), reactionTime()]);
    if (!ruledOut) knowName(name);
    await show((!ruledOut && nextOf(following)) || own);
    say(`Saved: ${account}.${ending()}`);
  });
}

/** The decision may have named other labels too, and those that are still open come first. */
function nextOf(rows) {
  const now = new Map(queue.listed.map((row) => [`${row.recording} ${row.label}`, row]));
  const left = rows.map((row) => now.get(`${row.recording} ${row.label}`)).filter((row) => row.status !== "confirmed");
  return (isOpen(own) && left.find(isOpen)) || left[0];
}

function ending() {
  const areConfirmed = (rows) => rows.every((row) => row.status === "confirmed");
  if (areConfirmed(queue.rows)) return " Every label is confirmed: press D to download.";
  return areConfirmed(queue.listed) ? " This recording is done: choose another above the queue." : "";
}

function choose(place, { ruledOut = false } = {}) {
  const name = own.candidates[place]?.name;
  return name ? decide({ name, ruledOut }) : say("There is no such candidate.");
}

function accept() {
  const [best] = own.candidates;
  if (isBusy() || !["confirmed", "unknown"].includes(own.status)) return choose(0);
  if (own.status === "confirmed") {
    say(`Left as it is: ${stateOf(own)}.`);
    return go(1);
  }
  const doubt = best ? `${best.name} is only ${percent(best.probability)} likely: press 1 if it is them,` : "There is nobody to suggest: press";
  complain(`${doubt} N to type a name, or U.`);
}

const visit = (find) => inTurn(() => (withdraw(), show(find())));
const go = (step) => visit(() => queue.listed[placeOf(own) + step]);

function saveAndShow(decisions, find) {
  saving(async () => {
    const { account } = await save(decisions);
    await show(find());
    say(`Saved: ${account}.${ending()}`);
  });
}

function reassign() {
  askWhoSays(chosenSpeech(), transcript, (decisions) => {
    knowName(decisions[0].name);
    saveAndShow(decisions, () => own);
  });
}

async function showStep(step, outcome) {
  if (chosenRecording() !== null) $("which").value = step.recording;
  arrange();
  await show(step);
  say(`${outcome}: ${step.account}.`);
}

async function takeBack(numbers) {
  const step = await undo(numbers);
  if (step.numbers.length) return showStep(step, "Undone");
  await show(own);
  say("That step had already been undone elsewhere.");
}

async function undoLast() {
  if (ownLastStep()) return takeBack(ownLastStep());
  const { numbers, account } = await call("last-step");
  if (!numbers.length) return say("There is nothing to undo.");
  const note = `This step was not made in this tab: ${account}.`;
  askFirst({ title: "Undo an earlier step?", note, action: "Undo" }, () => inTurn(() => takeBack(numbers)));
}

async function redoLast() {
  const step = await redo();
  return step ? showStep(step, "Saved again") : say("There is nothing to redo.");
}

async function download() {
  say("Preparing the download…");
  const response = await request(chosenRecording() === null ? "download" : `download?recording=${chosenRecording()}`);
  const name = decodeURIComponent(response.headers.get("X-File-Name"));
  const href = URL.createObjectURL(await response.blob());
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  say(`Downloaded ${name}.`);
}

const queued = (work) => () => inTurn(work);

/** Whatever takes typing opens at once, or the letters that follow would be taken for keys. */
export const reviewKeys = {
  Enter: accept,
  ...Object.fromEntries([1, 2, 3, 4, 5].map((number) => [number, () => choose(number - 1)])),
  x: () => choose(0, { ruledOut: true }),
  u: () => decide({ name: null }),
  n: () => $("name").focus(),
  m: reassign,
  a: () => askToAccept((decisions) => saveAndShow(decisions, () => queue.listed[0])),
  g: queued(toggleGroup),
  z: queued(undoLast),
  y: () => saving(redoLast),
  j: () => go(1),
  k: () => go(-1),
  "]": queued(() => stepTurn(1)),
  "[": queued(() => stepTurn(-1)),
  e: queued(nextEvidence),
  p: queued(() => play(own.recording, currentTurn())),
  d: queued(download),
};

completing($("name"), (name) => {
  if (!isBusy()) $("queue").focus();
  decide({ name });
});
$("name").addEventListener("keydown", ({ key }) => key === "Escape" && $("queue").focus());
for (const [id, key] of Object.entries({ nobody: "u", undo: "z", redo: "y", "accept-all": "a", download: "d" })) {
  $(id).onclick = reviewKeys[key];
}

// The arrow keys choose recording after recording, so only then does the list keep the focus.
let isArrowing = false;
$("which").onkeydown = ({ key }) => (isArrowing = key.startsWith("Arrow"));
$("which").onpointerdown = () => (isArrowing = false);
$("which").onchange = () => {
  if (!isArrowing) $("queue").focus();
  visit(() => (arrange(), queue.listed[0]));
};
$("queue").onclick = ({ target }) => {
  const row = queue.listed[target.closest("[role=option]")?.dataset.place];
  visit(() => row);
};
$("queue").onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  if (!(event.repeat && isBusy())) go(step);
};
