// The review view: going through the queue, and deciding.

import { $, complain, counted, el, percent, say } from "./dom.js";
import { groupDecisions, toggleGroup } from "./group.js";
import { askName, completing, knowName } from "./names.js";
import { arrange, chosenRecording, drawQueue, isOpen, isSame, loadQueue, placeOf, queue, updateRows } from "./queue.js";
import { call, inTurn, isBusy, request } from "./server.js";
import { drawTranscript, nextEvidence, play, reassignTurn, stepTurn } from "./transcript.js";
import { drawVerdict } from "./verdict.js";

/** The label on show. A decision is about what the user sees, whatever has been learned since. */
let own = null;

async function show(row) {
  if (!row) return;
  const transcript = await call(`recordings/${row.recording}`);
  updateRows(transcript.labels);
  if (!$("name").matches(":focus")) $("name").value = "";
  queue.current = own = transcript.labels.find((each) => isSame(each, row)) ?? transcript.labels[0];
  drawQueue();
  drawVerdict(own, transcript.turns, decide);
  drawTranscript(transcript, queue.recordings[row.recording], own, askWhoseTurn);
  if (document.activeElement === document.body) $("queue").focus();
}

export async function openReview({ keepShown = false } = {}) {
  loadQueue(await call("queue"));
  if (keepShown) drawQueue();
  else await show(own ?? queue.listed[0]);
}

const account = (step) => (step.count === 1 ? step.account : counted(step.count, "decision"));

async function save(decisions) {
  const step = await call("decisions", { decisions });
  for (const { name, ruledOut } of decisions) if (!ruledOut) knowName(name);
  updateRows(step.rows);
  return `Saved: ${account(step)}.`;
}

/** Name the label, or mark it unknown, and go on to the next. After ruling someone out, stay. */
async function settle({ name, ruledOut }) {
  const place = placeOf(own);
  const following = [...queue.listed.slice(place + 1), ...queue.listed.slice(0, place)];
  const { recording, label } = own;
  const saved = await save([{ recording, label, name, ruledOut }, ...(name && !ruledOut ? groupDecisions(name) : [])]);
  // The decision may have named other labels too, and those that are still open come first.
  const left = following.filter((row) => row.status !== "confirmed");
  const now = new Map(queue.listed.map((row) => [`${row.recording} ${row.label}`, row]));
  const current = left.map((row) => now.get(`${row.recording} ${row.label}`));
  const next = (isOpen(own) && current.find(isOpen)) || current.find((row) => row.status !== "confirmed");
  if (!$("name").matches(":focus")) $("queue").focus();
  await show(ruledOut ? own : (next ?? own));
  say(ruledOut || next ? saved : `${saved} Every label is confirmed: press D to download.`);
}

const decide = (decision) => inTurn(() => settle(decision));

function choose(place, { ruledOut = false, ifLikely = false } = {}) {
  const { name, probability } = own.candidates[place] ?? {};
  if (!name) return say("There is no such candidate.");
  if (ifLikely && own.status === "confirmed") return move(1);
  if (ifLikely && own.status === "unknown") {
    return complain(`${name} is only ${percent(probability)} likely: press 1 if it is them, N to type a name, or U.`);
  }
  return settle({ name, ruledOut });
}

const move = (step) => show(queue.listed[placeOf(own) + step]);

function askWhoseTurn({ label, text }, turn) {
  const { recording } = own;
  const note = `“${text.slice(0, 160)}${text.length > 160 ? "…" : ""}”`;
  askName({ title: `Who says turn ${turn}?`, note, mayBeNobody: true }, (name) =>
    inTurn(async () => {
      const saved = await save([{ recording, label, name, turn }]);
      await show(own);
      say(saved);
    }));
}

async function undo() {
  const step = await call("undo", {});
  if (!step.count) return say("There is nothing to undo.");
  if (chosenRecording() !== null) $("which").value = step.recording;
  updateRows(step.rows);
  await show(step);
  say(`Undone: ${account(step)}.`);
}

/** A label that is still to check may have only half a name, however probable, so it is never swept up. */
function aboveThreshold() {
  const least = $("threshold").checkValidity() ? $("threshold").valueAsNumber / 100 : NaN;
  return queue.listed.filter((row) => row.status === "named" && row.probability >= least);
}

function countAccepted() {
  const count = aboveThreshold().length;
  Object.assign($("accept-them"), { textContent: `Accept ${counted(count, "label")}`, disabled: !count });
}

function acceptAll() {
  const decisions = aboveThreshold().map(({ recording, label, guess }) => ({ recording, label, name: guess }));
  if (!decisions.length) return;
  $("accepting").close();
  say(`Saving ${counted(decisions.length, "decision")}…`);
  inTurn(async () => {
    const saved = await save(decisions);
    await show(queue.listed[0]);
    say(saved);
  });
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

function openAccepting() {
  countAccepted();
  $("accepting").showModal();
  $("threshold").select();
}

const queued = (work) => () => inTurn(work);

export const reviewKeys = {
  Enter: queued(() => choose(0, { ifLikely: true })),
  ...Object.fromEntries([1, 2, 3, 4, 5].map((number) => [number, queued(() => choose(number - 1))])),
  x: queued(() => choose(0, { ruledOut: true })),
  u: () => decide({ name: null }),
  n: () => $("name").focus(),
  g: queued(toggleGroup),
  z: queued(undo),
  j: queued(() => move(1)),
  k: queued(() => move(-1)),
  "]": queued(() => stepTurn(1)),
  "[": queued(() => stepTurn(-1)),
  e: queued(nextEvidence),
  p: queued(play),
  m: queued(reassignTurn),
  a: queued(openAccepting),
  d: queued(download),
};

completing($("name"), (name) => {
  $("name").value = "";
  $("queue").focus();
  decide({ name });
});
$("name").addEventListener("keydown", ({ key }) => key === "Escape" && $("queue").focus());
$("nobody").onclick = reviewKeys.u;
$("undo").onclick = reviewKeys.z;
$("accept-all").onclick = reviewKeys.a;
$("download").onclick = reviewKeys.d;
$("accept-them").onclick = acceptAll;
$("threshold").oninput = countAccepted;
$("threshold").addEventListener("keydown", (event) => event.key === "Enter" && (event.preventDefault(), acceptAll()));
$("which").onchange = queued(() => (arrange(), show(queue.listed[0])));
$("queue").onclick = ({ target }) => {
  const row = queue.listed[target.closest("[role=option]")?.dataset.place];
  inTurn(() => show(row));
};
$("queue").onkeydown = (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  if (!(event.repeat && isBusy())) inTurn(() => move(step));
};
