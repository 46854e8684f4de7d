// Playing one turn or passage.

import { $, complain, say } from "./dom.js";
import { queue } from "./queue.js";
import { request } from "./server.js";

let playing = null;

export function play(recording, turn) {
  const { id, audio } = queue.recordings[recording];
  if (!audio || turn.start == null) return say("This turn has no audio.");
  playFile(id, turn, $("transcript").querySelector("[aria-current] [data-action=play]"));
}

/** Or stop it, if it is playing. The `button` says which of those it will do. */
export function playFile(recording, { start, end }, button) {
  const [player, path] = [$("player"), `audio?${new URLSearchParams({ recording })}`];
  if (!player.paused && playing.path === path && playing.start === start) return player.pause();
  if (player.error || playing?.path !== path) player.src = `/api/${path}`;
  playing = { path, start, end: end ?? Infinity, button };
  player.currentTime = start;
  player.play().then(label, (error) => error.name === "NotSupportedError" && explain(path));
}

function label() {
  const isPlaying = !$("player").paused && !$("player").error;
  for (const button of document.querySelectorAll("[data-action=play]")) {
    button.textContent = isPlaying && button === playing.button ? "Stop" : "Play";
  }
}

/** A browser gives the same error for a missing file as for one that it cannot decode. */
async function explain(path) {
  try {
    (await request(path)).body.cancel();
    complain("The browser cannot play this file: convert it to MP3 or Opus.");
  } catch (error) {
    complain(error.message);
  }
}

$("player").ontimeupdate = ({ target }) => target.currentTime >= playing.end && target.pause();
$("player").onplay = $("player").onpause = $("player").onerror = label;
