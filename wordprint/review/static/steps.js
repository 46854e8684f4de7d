// Saving, undoing and redoing. A step is the decisions that one action makes.

import { $ } from "./dom.js";
import { queue, takeChanges } from "./queue.js";
import { call, recall, remember } from "./server.js";

/** The numbers of each step's decisions. Only this tab's are undone without asking. */
const made = () => recall("steps") ?? [];
const undone = () => recall("undone") ?? [];

export function offerRedo(steps = undone()) {
  remember("undone", steps);
  $("redo").disabled = !steps.length;
}

/** The server refuses a decision unless its label is still as the user has `seen` it. */
export const about = ({ recording, label, seen }) => ({ recording, label, seen });

async function post(path, body) {
  const step = await call(path, { ...body, since: queue.version });
  takeChanges(step);
  remember("steps", made().filter((numbers) => numbers[0] !== (body.numbers ?? step.numbers)[0]));
  return step;
}

export async function save(decisions, redoable = []) {
  offerRedo(redoable);
  const step = await post("decisions", { decisions });
  remember("steps", [...made(), step.numbers]);
  return step;
}

export const ownLastStep = () => made().at(-1);

export async function undo(numbers) {
  const step = await post("undo", { numbers });
  if (step.numbers.length) offerRedo([...undone(), step.decisions]);
  return step;
}

export const redo = () => undone().length && save(undone().at(-1), undone().slice(0, -1));
