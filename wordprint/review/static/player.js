// Playing one turn.

import { $, complain, say } from "./dom.js";
import { queue } from "./queue.js";
import { request } from "./server.js";

let playing = null;

/** Or stop it, if it is playing. */
export function play(recording, turn) {
  const [player, path] = [$("player"), `recordings/${recording}/audio`];
  if (!player.paused && playing.path === path && playing.start === turn.start) return player.pause();
  if (!queue.recordings[recording].audio || turn.start == null) return say("This turn has no audio.");
  if (player.error || playing?.path !== path) player.src = `/api/${path}`;
  playing = { path, start: turn.start, end: turn.end ?? Infinity };
  player.currentTime = turn.start;
  player.play().catch((error) => error.name === "NotSupportedError" && explain(path));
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
$("player").onplay = $("player").onpause = $("player").onerror = ({ target }) => {
  for (const button of $("transcript").querySelectorAll("[data-action=play]")) {
    button.textContent = !target.paused && !target.error && button.closest("[aria-current]") ? "Stop" : "Play";
  }
};
