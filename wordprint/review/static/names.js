// Typing a name, with completion.

import { $, el, fill, folded } from "./dom.js";

const MOST_OFFERED = 7;
let known = new Map();

/** Offer these people, the most heard first. They are also found by their aliases. */
export function knowPeople(people) {
  const byUse = people.toSorted((one, other) => other.recordings - one.recordings);
  known = new Map(byUse.map(({ name, aliases }) => [name, folded([name, ...aliases].join(" "))]));
}

export function knowName(name) {
  if (name && !known.has(name)) known.set(name, folded(name));
}

function completions(typed) {
  const words = folded(typed).split(/\s+/).filter(Boolean);
  const fits = (text) => words.every((word) => ` ${text.replaceAll("-", " ")} ${text}`.includes(` ${word}`));
  return words.length ? [...known].filter(([, text]) => fits(text)).map(([name]) => name).slice(0, MOST_OFFERED) : [];
}

/** Enter takes what was typed unless a completion was picked: a new Ann must not become Anna. */
export function completing(input, choose) {
  const list = el("div", { role: "listbox", id: `${input.id}-options`, "aria-label": "Known people", hidden: "" });
  let [offered, picked] = [[], -1];
  input.after(list);
  Object.assign(input, { role: "combobox", ariaAutoComplete: "list", ariaExpanded: false, autocomplete: "off", spellcheck: false });
  input.setAttribute("aria-controls", list.id);

  function offer(names, place = -1) {
    [offered, picked] = [names, place];
    const option = (name, index) =>
      el("div.clipped", {
        role: "option",
        id: `${list.id}-${index}`,
        "aria-selected": index === picked,
        onmousedown: (event) => (event.preventDefault(), take(name)),
      }, name);
    fill(list, names.map(option)).hidden = !names.length;
    input.ariaExpanded = names.length > 0;
    input.setAttribute("aria-activedescendant", list.children[picked]?.id ?? "");
  }

  function take(name) {
    offer([]);
    if (name.trim()) choose(name.trim());
  }

  input.addEventListener("input", () => offer(completions(input.value)));
  input.addEventListener("blur", () => offer([]));
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.isComposing) return;
    if (step) offer(offered, Math.max(-1, Math.min(offered.length - 1, picked + step)));
    else if (event.key === "Enter") take(offered[picked] ?? input.value);
    else return;
    event.preventDefault();
  });
}

let answer;
completing($("asked"), (name) => reply(name));
$("asked-save").onclick = () => $("asked").value.trim() && reply($("asked").value.trim());
$("asked-nobody").onclick = () => reply(null);

function reply(name) {
  $("asking").close();
  answer(name);
}

/** Ask for a name in a dialog. `then` is not called if the user cancels. */
export function askName({ title, note, value = "", action = "Save", mayBeNobody = false }, then) {
  answer = then;
  $("asking-title").textContent = title;
  $("asking-note").textContent = note;
  $("asked-save").textContent = action;
  $("asked-nobody").hidden = !mayBeNobody;
  $("asked").value = value;
  $("asking").showModal();
  $("asked").select();
}
