// What is said in the recording, and the turn that the keys act on.

import { $, clock, el, fill, say } from "./dom.js";
import { locate, marked, phrasesIn } from "./marks.js";
import { play } from "./player.js";
import { isSame, queue } from "./queue.js";
import { drawTimeline } from "./timeline.js";

const REAL_TURN_CHARACTERS = 80;
let shown = { turns: [] };
let current = 0;

export const currentTurn = () => shown.turns[current];

/** `own` is the label under review. A turn comes in parts where some of it has moved. */
export function drawTranscript({ turns, labels }, own, reassign) {
  const recording = queue.recordings[own.recording];
  const names = new Map(labels.map((each) => [each.label, each.name ? each.name + (each.status === "named" ? "?" : "") : each.label]));
  const content = JSON.stringify([turns, [...names], own.evidence]);
  const [was, scrolled] = [isSame(shown.own, own) && currentTurn(), $("transcript").scrollTop];
  if (was && content === shown.content) return; // the user may be selecting text
  shown = { turns, own, reassign, content };

  const quotes = own.evidence.map((clue) => locate(clue, turns)).filter(Boolean);
  const phrases = phrasesIn(own.evidence);
  const speakerOf = (turn) => names.get(turn.label) ?? turn.name ?? "Nobody";
  const item = (turn, place) => {
    const [name, isOwn] = [speakerOf(turn), turn.label === own.label];
    const notes = [
      name !== turn.label && turn.label,
      turn.label !== turn.written && `was ${turn.written}`,
      turn.start != null ? clock(turn.start) : `turn ${turn.number}`,
    ];
    const here = quotes.filter((each) => each.place === place).map((each) => each.quote);
    return el(isOwn ? "li.own" : "li", { "data-place": place },
      el("div.row", {},
        el("b", {}, name),
        el("span.place", {}, notes.filter(Boolean).join(" · ")),
        recording.audio && turn.start != null && el("button.quiet", { "data-action": "play" }, "Play"),
        turn.written && el("button.quiet", { "data-action": "move" }, "Move…")),
      el("p", { dir: "auto" }, marked(turn.sentences.join(""), here, isOwn && phrases)));
  };
  fill($("transcript"), turns.map(item));
  drawTimeline(turns, own, recording.timed, speakerOf, goTo);
  if (was) {
    goTo(turns.findLastIndex((turn) => turn.number === was.number && turn.first <= was.first), { scroll: false });
    $("transcript").scrollTop = scrolled;
  } else {
    $("player").pause();
    goTo(openingTurn(quotes[0]?.place));
  }
}

/** The label's own turn that is nearest to the evidence. Without any, not a mere “Yeah”. */
function openingTurn(quoted) {
  const own = [...shown.turns.keys()].filter((place) => shown.turns[place].label === shown.own.label);
  const length = (place) => shown.turns[place].sentences.join("").length;
  const nearest = quoted === undefined ? [] : own.toSorted((a, b) => Math.abs(a - quoted) - Math.abs(b - quoted) || b - a);
  const given = shown.turns.findIndex((turn) => turn.written === shown.own.label);
  return nearest[0] ?? own.find((place) => length(place) >= REAL_TURN_CHARACTERS) ?? own[0] ?? given;
}

export function goTo(place, { scroll = true } = {}) {
  const list = $("transcript");
  list.children[current]?.removeAttribute("aria-current");
  $(`bar-${current}`)?.classList.remove("current");
  current = Math.max(0, place);
  const item = list.children[current];
  item.ariaCurrent = true;
  $(`bar-${current}`)?.classList.add("current");
  if (!scroll) return;
  const mark = item.querySelector("mark:not(.phrase)");
  const lead = Math.min(list.children[current - 1]?.offsetHeight ?? 0, 130) + 12;
  list.scrollTop = Math.max(item.offsetTop - lead, mark ? mark.offsetTop - list.clientHeight / 2 : 0);
}

function visit(place) {
  goTo(place);
  const { number, label, name, sentences } = currentTurn();
  const text = sentences.join("");
  say(`Turn ${number}, ${label ?? name ?? "nobody"}: ${text.slice(0, 70)}${text.length > 70 ? "…" : ""}`);
}

/** Go round some places, from the current one. */
function cycle(places, step) {
  const next = step > 0 ? (places.find((p) => p > current) ?? places[0]) : (places.findLast((p) => p < current) ?? places.at(-1));
  if (next !== undefined) visit(next);
}

export const stepTurn = (step) =>
  cycle([...shown.turns.keys()].filter((place) => shown.turns[place].label === shown.own.label), step);

export const nextEvidence = () =>
  cycle([...shown.turns.keys()].filter((place) => $("transcript").children[place].querySelector("mark")), 1);

/** The sentences of the turns in which text is selected, or else of the current turn. */
export function chosenSpeech() {
  const selection = getSelection();
  const range = selection.isCollapsed ? null : selection.getRangeAt(0);
  const spans = shown.turns.map((_, place) => range && selected(range, $("transcript").children[place].lastChild));
  if (!spans.some(Boolean)) spans[current] = [0, Infinity];
  return shown.turns.flatMap((turn, place) => {
    if (!spans[place] || !turn.written) return [];
    let offset = 0;
    return turn.sentences.map((text, at) => {
      const isChosen = spans[place][0] < offset + text.trimEnd().length + !text && offset < spans[place][1];
      offset += text.length;
      return { turn, number: turn.first + at, text, isChosen };
    });
  });
}

/** The offsets of what a range holds of a paragraph, if it holds anything. */
function selected(range, paragraph) {
  if (!range.intersectsNode(paragraph)) return null;
  const before = (node, offset) => {
    const lead = new Range();
    lead.setStart(paragraph, 0);
    lead.setEnd(node, offset);
    return lead.toString().length;
  };
  const span = [before(range.startContainer, range.startOffset), before(range.endContainer, range.endOffset)];
  return paragraph.textContent.slice(...span).trim() ? span : null;
}

$("transcript").onclick = ({ target }) => {
  const item = target.closest("li");
  if (item) goTo(Number(item.dataset.place), { scroll: false });
  if (target.dataset.action === "play") play(shown.own.recording, currentTurn());
  if (target.dataset.action !== "move") return;
  if (!getSelection().containsNode(item.lastChild, true)) getSelection().removeAllRanges();
  shown.reassign();
};
