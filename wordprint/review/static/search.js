// The search view: passages of the archive, to read and to hear.

import { $, clock, counted, el, fill, withdraw } from "./dom.js";
import { playFile } from "./player.js";
import { call, inTurn, recall, remember } from "./server.js";

const form = $("searching");

export function openSearch() {
  for (const [name, value] of Object.entries(recall("search") ?? {})) form.elements[name].value = value;
  return search();
}

async function search() {
  const fields = Object.fromEntries(new FormData(form));
  remember("search", fields);
  fill($("passages"));
  $("found").textContent = "";
  if (!fields.query.trim()) return;
  withdraw();
  const { hits, isCut } = await call(`search?${new URLSearchParams(fields)}`);
  const count = `${isCut ? "The best " : ""}${counted(hits.length, "passage")}.`;
  $("found").textContent = hits.length ? count : "No passage has all of that.";
  fill($("passages"), hits.map(passage));
}

function passage(hit) {
  const place = [hit.recording, hit.show, hit.date, hit.start != null && clock(hit.start)];
  const play = ({ target }) => playFile(hit.recording, hit, target);
  return el("li", {},
    el("div.row", {},
      el("b", {}, hit.speaker ?? "No name"),
      el("span.place.muted", {}, place.filter(Boolean).join(" · ")),
      hit.audio && hit.start != null && el("button.quiet", { "data-action": "play", onclick: play }, "Play")),
    el("p", { dir: "auto" }, marked(hit)));
}

/** The offsets count characters, as Python does. */
function marked({ text, matches }) {
  const [characters, bounds] = [[...text], [0, ...matches.flat()]];
  return bounds.map((start, at) => {
    const part = characters.slice(start, bounds[at + 1]).join("");
    return at % 2 ? el("mark", {}, part) : part;
  });
}

form.onsubmit = (event) => (event.preventDefault(), inTurn(search));
