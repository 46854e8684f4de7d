// Who speaks when: a lane for each speaker.

import { $, clock, el, fill } from "./dom.js";

const MOST_LANES = 6;
const LANE_WIDTH = 1000;

/** `speakerOf` gives the title of a turn's lane, and `goTo` takes the place of a turn that is clicked. */
export function drawTimeline(turns, own, isTimed, speakerOf, goTo) {
  let time = 0;
  const lanes = new Map([[own.label, { title: own.label, places: [], seconds: 0 }]]);
  const starts = turns.map((turn, place) => {
    const key = turn.label ?? turn.name ?? (turn.written && speakerOf(turn));
    if (key) {
      const { places = [], seconds = 0 } = lanes.get(key) ?? {};
      places.push(place);
      lanes.set(key, { title: speakerOf(turn), places, seconds: seconds + turn.seconds });
    }
    const start = turn.start ?? time;
    time = start + turn.seconds;
    return start;
  });
  const length = turns.reduce((latest, turn, place) => Math.max(latest, starts[place] + turn.seconds), 1);
  const [scale, ours] = [LANE_WIDTH / length, lanes.get(own.label)];
  const longest = [...lanes.values()].sort((a, b) => (b === ours) - (a === ours) || b.seconds - a.seconds);
  const rest = longest.length > MOST_LANES ? longest.splice(MOST_LANES - 1) : [];
  longest.sort((a, b) => (a.places[0] ?? turns.length) - (b.places[0] ?? turns.length));
  if (rest.length) {
    const seconds = rest.reduce((sum, lane) => sum + lane.seconds, 0);
    longest.push({ title: `${rest.length} others`, places: rest.flatMap((lane) => lane.places), seconds });
  }

  const bar = (place) =>
    el("rect", {
      id: `bar-${place}`,
      x: starts[place] * scale,
      width: Math.max(2, turns[place].seconds * scale),
      height: 1,
      onclick: () => goTo(place),
    });
  const lane = (each) => {
    const kind = each === ours ? "own" : "";
    return [
      el(`span.clipped.${kind}`, { title: each.title }, each.title),
      el(`svg.${kind}`, { viewBox: `0 0 ${LANE_WIDTH} 1`, preserveAspectRatio: "none" }, each.places.map(bar)),
      el(`span.time.${kind}`, {}, clock(each.seconds)),
    ];
  };
  const end = `${isTimed ? "" : "about "}${clock(length)}`;
  fill($("timeline"), longest.map(lane), el("div.axis", {}, el("span", {}, "0:00"), el("span", {}, end)));
  $("timeline").ariaLabel = `Timeline: ${own.label} has ${ours.places.length} of ${turns.length} turns.`;
}
