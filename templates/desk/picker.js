// A field for a name: it lists the players that fit what is typed, be it characters, pinyin or initials.

import { element } from "./telling.js";

const EXACT = 0, START = 1, WITHIN = 2, NO_FIT = 3;

function fit(keys, typed) {
  if (keys.includes(typed)) return EXACT;
  if (keys.some(key => key.startsWith(typed))) return START;
  return keys.some(key => key.includes(typed)) ? WITHIN : NO_FIT;
}

function matches(input, names) {
  const author = input.dataset.picks === "author";
  const typed = input.value.normalize("NFKC").toLowerCase().replace(/[\s']/g, "");
  const extras = JSON.parse(input.dataset.extra).map(name => ({ name, note: "", keys: [name], signs_as: [] }));
  const rank = each => {
    const closeness = each.name === input.value ? -1 : fit([...each.keys, ...(author ? each.signs_as : [])], typed);
    return { ...each, closeness, unlikely: 2 * Boolean(each.out) + Boolean(author && !each.writes) };
  };
  const fitting = [...names, ...extras].map(rank).filter(each => !typed || each.closeness < NO_FIT);
  return fitting.sort((a, b) => (typed ? a.closeness - b.closeness : 0) || a.unlikely - b.unlikely);
}

export function attachPicker(input, names, onPicked) {
  const list = document.getElementById(input.getAttribute("aria-controls"));
  let offered = [], active = -1;

  function show(found) {
    offered = found;
    list.replaceChildren(...found.map((each, n) => {
      const option = element("li", each.name, each.out ? "out" : "");
      option.append(element("small", each.note));
      option.id = `${list.id}-${n}`;
      option.setAttribute("role", "option");
      option.addEventListener("click", () => { pick(n); onPicked(); });
      return option;
    }));
    list.hidden = !found.length;
    input.setAttribute("aria-expanded", found.length > 0);
    highlight(found.length && input.value.trim() ? 0 : -1);
  }

  function highlight(n) {
    active = n;
    [...list.children].forEach((option, each) => option.setAttribute("aria-selected", each === n));
    input.setAttribute("aria-activedescendant", list.children[n]?.id || "");
    list.children[n]?.scrollIntoView({ block: "nearest" });
  }

  function pick(n) {
    input.value = offered[n].name;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    show([]);
  }

  input.addEventListener("input", () => show(matches(input, names)));
  input.addEventListener("click", () => show(matches(input, names)));
  input.addEventListener("blur", () => show([]));
  list.addEventListener("mousedown", event => event.preventDefault()); // keeps the focus in the field
  input.addEventListener("keydown", event => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (list.hidden) show(matches(input, names));
      else highlight(Math.max(0, Math.min(offered.length - 1, active + (event.key === "ArrowDown" ? 1 : -1))));
    } else if ((event.key === "Enter" || event.key === "Tab") && active >= 0) {
      pick(active);
    } else if (event.key === "Escape" && !list.hidden) {
      event.preventDefault();
      show([]);
    }
  });
}
