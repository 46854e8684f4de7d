// Finding the evidence in a transcript.

import { el } from "./dom.js";

const pattern = (text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&").replace(/\s+/g, "\\s+");

/** The quote in a clue, with the place of the turn that it comes from, or null. */
export function locate(clue, turns) {
  const quoted = { spoken_name: clue.text, lead_in: clue.text.match(/“(.*)”/s)?.[1] }[clue.kind];
  const words = quoted?.replace(/^… | …$/g, "").trim();
  if (!words) return null;
  const quote = new RegExp(pattern(words), "u");
  const hasBegun = (turn) => clue.start == null || turn.end == null || clue.start <= turn.end;
  const place = turns.findIndex(
    (turn) => (!clue.speaker || turn.label === clue.speaker) && hasBegun(turn) && quote.test(turn.sentences.join("")),
  );
  return place < 0 ? null : { place, quote };
}

export function phrasesIn(clues) {
  const phrases = clues.flatMap((clue) => clue.phrases).map(pattern);
  return phrases.length ? new RegExp(`(?<!\\p{L})(?:${phrases.join("|")})(?!\\p{L})`, "giu") : null;
}

/** A turn's text as nodes, with its quotes and telling phrases marked. */
export function marked(text, quotes, phrases) {
  const span = (match, kind) => ({ start: match.index, end: match.index + match[0].length, kind });
  const spans = [
    ...quotes.map((quote) => span(quote.exec(text), "mark")),
    ...[...(phrases ? text.matchAll(phrases) : [])].map((match) => span(match, "mark.phrase")),
  ].sort((one, other) => one.start - other.start);
  const nodes = [];
  let done = 0;
  for (const { start, end, kind } of spans) {
    if (end <= done) continue;
    nodes.push(text.slice(done, start), el(kind, {}, text.slice(Math.max(start, done), end)));
    done = end;
  }
  return [...nodes, text.slice(done)];
}
