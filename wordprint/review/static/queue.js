// The labels. The doubtful ones are first, in the order of how much speech a decision would name.

import { $, activate, clock, counted, el, fill, percent } from "./dom.js";

const SECTIONS = ["To check", "Named by wordprint", "Confirmed"];
const SECTION_OF = { review: 0, unknown: 0, named: 1, confirmed: 2 };
const PAGE = 80;

export const queue = { version: 0, recordings: [], rows: [], listed: [], current: null };
export const isSame = (one, other) => one?.recording === other?.recording && one?.label === other?.label;
export const isOpen = (row) => SECTION_OF[row.status] === 0;
export const chosenRecording = () => ($("which").value === "" ? null : Number($("which").value));

let [first, stop] = [0, PAGE];

/** `which` is the recording that was chosen before a reload. */
export function loadQueue(loaded, which) {
  if (!queue.recordings.length) {
    const all = loaded.recordings.length > 1 && new Option(`All ${counted(loaded.recordings.length, "recording")}`, "");
    fill($("which"), all, loaded.recordings.map(({ id }, recording) => new Option(id, recording)));
    if (which) $("which").value = which;
  }
  Object.assign(queue, loaded);
  arrange();
}

/** Take the new rows of some recordings. */
export function updateRows(rows) {
  const recordings = new Set(rows.map((row) => row.recording));
  queue.rows = queue.rows.filter((row) => !recordings.has(row.recording)).concat(rows);
  arrange();
}

export function takeChanges({ version, rows }) {
  queue.version = version;
  updateRows(rows);
}

/** What has been decided about a label, in words. */
export function stateOf({ recording, label, status, name, ruledOut }) {
  const open = ruledOut.length ? `is not ${ruledOut.join(" or ")}` : "is undecided again";
  const state = status !== "confirmed" ? open : name ? `is confirmed as ${name}` : "is marked as unknown";
  return `in ${queue.recordings[recording].id}, ${label} ${state}`;
}

export function arrange() {
  const recording = chosenRecording();
  const stakes = new Map();
  for (const row of queue.rows) {
    const isShared = row.sure && isOpen(row);
    row.stake = (isShared && stakes.get(row.group)) || { labels: 0, seconds: 0 };
    row.stake.labels += 1;
    row.stake.seconds += row.seconds;
    if (isShared) stakes.set(row.group, row.stake);
  }
  queue.listed = queue.rows
    .filter((row) => recording === null || row.recording === recording)
    .sort((a, b) => SECTION_OF[a.status] - SECTION_OF[b.status] ||
      b.stake.seconds - a.stake.seconds || b.seconds - a.seconds || a.recording - b.recording);
}

export const placeOf = (wanted) => queue.listed.findIndex((row) => isSame(row, wanted));

/** Only the rows around the current one are drawn, and more as the list is scrolled. */
export function drawQueue() {
  const place = Math.max(0, placeOf(queue.current));
  if (place < first || place >= stop) [first, stop] = [Math.max(0, place - PAGE / 2), place + PAGE];
  const counts = draw();
  activate($("queue"), $(`row-${place}`));
  const total = queue.listed.length;
  $("tally").textContent = `${counts[2].toLocaleString("en")} of ${counted(total, "label")} confirmed`;
  Object.assign($("done"), { max: total || 1, value: counts[2] });
}

function draw() {
  const [counts, options] = [[0, 0, 0], [[], [], []]];
  queue.listed.forEach((row, place) => {
    counts[SECTION_OF[row.status]]++;
    if (place >= first && place < stop) options[SECTION_OF[row.status]].push(option(row, place));
  });
  const section = (title, index) =>
    options[index].length &&
    el("div", { role: "group", "aria-label": title },
      el("div.title", { "aria-hidden": true }, `${title} · ${counts[index].toLocaleString("en")}`),
      options[index]);
  fill($("queue"), SECTIONS.map(section));
  return counts;
}

function option(row, place) {
  const [title, badge] = {
    confirmed: [row.name ?? "Unknown speaker", "✓"],
    named: [row.name, percent(row.probability)],
    review: [`${row.guess}?`, percent(row.probability)],
    unknown: [row.label, "?"],
  }[row.status];
  const { id } = queue.recordings[row.recording];
  const where = chosenRecording() === null ? id : title === row.label ? "No likely name" : row.label;
  const attributes = {
    role: "option",
    id: `row-${place}`,
    "data-place": place,
    "aria-selected": isSame(row, queue.current),
    "aria-label": `${row.label} in ${id}: ${row.status}, ${row.name ?? (row.status === "review" ? title : "no name")}`,
    "aria-posinset": place + 1,
    "aria-setsize": queue.listed.length,
  };
  return el("div", attributes,
    el("b", {}, title),
    el(`span.badge.${row.stale ? "review" : row.status}`, {}, row.stale ? "changed" : badge),
    el("span.muted.clipped", { title: where }, row.stake.labels > 1 ? `${where} and ${row.stake.labels - 1} more` : where),
    el("span.muted", {}, clock(row.seconds)));
}

$("queue").addEventListener("scroll", ({ target: list }) => {
  const below = list.scrollHeight - list.scrollTop;
  if (below < 2 * list.clientHeight && stop < queue.listed.length) {
    stop += PAGE;
    draw();
  } else if (list.scrollTop < 40 && first > 0) {
    first = Math.max(0, first - PAGE);
    draw();
    list.scrollTop = list.scrollHeight - below;
  }
});
