// Typing a name, with completion.

import { el, fill, folded } from "./dom.js";

const MOST_OFFERED = 7;
const MARGIN = 12;
let known = new Map();
let proposed = new Map();

/** Offer these people, the most heard first. They are also found by their aliases. */
export function knowPeople(people) {
  const byUse = people.toSorted((one, other) => other.recordings - one.recordings);
  known = new Map(byUse.map(({ name, aliases }) => [name, folded([name, ...aliases].join(" "))]));
}

export function knowName(name) {
  if (name && !known.has(name)) known.set(name, folded(name));
}

/** The names that are proposed in the recording on show are offered first. */
export function proposeNames(names) {
  proposed = new Map(names.map((name) => [name, known.get(name) ?? folded(name)]));
}

/** The words that were typed. Their order does not count, so that “Lee, Ann” finds Ann Lee. */
export const wordsOf = (typed) => folded(typed).split(/[\s,]+/).filter(Boolean);

function completions(typed) {
  const words = wordsOf(typed);
  const fits = (text) => words.every((word) => ` ${text.replaceAll("-", " ")} ${text}`.includes(` ${word}`));
  const names = [...new Map([...proposed, ...known])].filter(([, text]) => fits(text)).map(([name]) => name);
  return words.length ? names.slice(0, MOST_OFFERED) : [];
}

/** Open a list on the side of its box that has more room, if it does not fit below. In a dialog it would hide buttons there. */
function fit(list, input) {
  const [box, bounds] = [input, input.closest("section") ?? document.documentElement].map((it) => it.getBoundingClientRect());
  const footer = input.closest("dialog") ? innerHeight : document.querySelector("footer").getBoundingClientRect().top;
  const [above, below] = [box.top - Math.max(bounds.top, 0), Math.min(footer, bounds.bottom) - box.bottom];
  const opensUp = !input.closest("dialog") && list.scrollHeight + MARGIN > below && above > below;
  list.classList.toggle("above", opensUp);
  list.style.maxHeight = `${(opensUp ? above : below) - MARGIN}px`;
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
      el("div", {
        role: "option",
        id: `${list.id}-${index}`,
        "aria-selected": index === picked,
        onmousedown: (event) => (event.preventDefault(), take(name)),
      }, name);
    fill(list, names.map(option)).hidden = !names.length;
    fit(list, input);
    list.children[picked]?.scrollIntoView({ block: "nearest" });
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
