// Building the page. Text only ever goes in as text nodes, so markup in a transcript stays text.

export const $ = (id) => document.getElementById(id);

/** An element from `tag.class.class`, its attributes and handlers, and its children. */
export function el(kind, attributes = {}, ...children) {
  const [tag, ...classes] = kind.split(".");
  const node = ["svg", "rect"].includes(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  node.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value != null) node.setAttribute(name, value);
  }
  return fill(node, children);
}

export function fill(node, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child) fragment.append(child);
  node.replaceChildren(fragment);
  return node;
}

export const key = (name) => el("kbd", { "aria-hidden": true }, name);

/** Tell the user, and their screen reader. */
export function say(message) {
  $("fault").textContent = "";
  $("said").textContent = message;
}

export function complain(message) {
  $("said").textContent = "";
  $("fault").textContent = message;
}

/** Take an error message away: any, or only the given one. */
export function withdraw(message = $("fault").textContent) {
  if ($("fault").textContent === message) $("fault").textContent = "";
}

export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const two = (number) => String(number).padStart(2, "0");
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}

export function percent(probability) {
  if (probability >= 0.995 && probability < 1) return ">99%";
  return probability < 0.005 ? "<1%" : `${Math.round(100 * probability)}%`;
}

export const counted = (count, noun, plural = `${noun}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? noun : plural}`;

export const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Show which option of a listbox is the chosen one. */
export function activate(list, option) {
  list.querySelector("[aria-selected=true]")?.setAttribute("aria-selected", false);
  option?.setAttribute("aria-selected", true);
  list.setAttribute("aria-activedescendant", option?.id ?? "");
  option?.scrollIntoView({ block: "nearest" });
}
