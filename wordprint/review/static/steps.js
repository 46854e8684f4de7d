// Saving, undoing and redoing. A step is the decisions that one action makes.

import { $ } from "./dom.js";
import { queue, takeChanges } from "./queue.js";
import { call, recall, remember } from "./server.js";

/** The numbers of each step's decisions. Only this tab's are undone without asking. */
const made = () => recall("steps") ?? [];
let undone = [];

/** The server refuses a decision unless its label is still as the user has `seen` it. */
export const about = ({ recording, label, seen }) => ({ recording, label, seen });

async function post(path, body) {
  try {
    const step = await call(path, { ...body, since: queue.version });
    takeChanges(step);
    return step;
  } finally {
    $("redo").disabled = !undone.length;
  }
}

export async function save(decisions, { isRedo = false } = {}) {
  if (!isRedo) undone = [];
  const step = await post("decisions", { decisions });
  const others = made().filter((numbers) => numbers[0] !== step.numbers[0]);
  remember("steps", [...others, step.numbers]);
  return step;
}

export const ownLastStep = () => made().at(-1);

export async function undo(numbers) {
  const step = await post("undo", { numbers });
  remember("steps", made().filter((each) => each[0] !== numbers[0]));
  if (step.numbers.length) undone.push(step.decisions);
  $("redo").disabled = !undone.length;
  return step;
}

export const redo = () => undone.length && save(undone.pop(), { isRedo: true });
