// Talking to wordprint.

import { complain } from "./dom.js";

export async function request(path, body) {
  const posting = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, body && posting).catch(() => {
    throw new Error("wordprint has stopped, so nothing more is saved: run `wordprint review` again.");
  });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

export const call = async (path, body) => (await request(path, body)).json();

let last = Promise.resolve();
let waiting = 0;

/** Do things in the order they were asked for, so that a quick second key acts on what the first one left. */
export function inTurn(work) {
  const main = document.querySelector("main");
  main.ariaBusy = Boolean(++waiting);
  last = last
    .then(work)
    .catch((error) => complain(error.message))
    .finally(() => (main.ariaBusy = Boolean(--waiting)));
  return last;
}

export const isBusy = () => waiting > 0;
