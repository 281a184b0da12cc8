// A field for a name: it lists the players that fit what is typed, be it characters, pinyin or initials.

import { element, isComposing } from "./telling.js";

const ITSELF = 0, EXACT = 1, START = 2, WITHIN = 3, NO_FIT = 4;

function fit(keys, typed) {
  if (keys.includes(typed)) return EXACT;
  if (keys.some(key => key.startsWith(typed))) return START;
  return keys.some(key => key.includes(typed)) ? WITHIN : NO_FIT;
}

// One who is found by his code name is entered by it, since a ruling that names a 马甲 is published under it.
function matches(input, names) {
  const author = input.dataset.picks === "author";
  const typed = input.value.normalize("NFKC").toLowerCase().replace(/[\s']/g, "");
  const signed = names.filter(each => author && each.code_name && typed).map(each => ({
    ...each, name: each.code_name, note: each.note.replace(each.code_name, each.name), keys: each.code_keys,
  }));
  const extras = JSON.parse(input.dataset.extra).map(name => ({ name, note: "", keys: [name] }));
  const ranked = [...signed, ...names, ...extras].map(each => {
    const closeness = !typed || each.name === input.value ? ITSELF : fit(each.keys, typed);
    const unlikely = 2 * Boolean(each.out) + Boolean(author && !each.writes);
    return { ...each, closeness, rank: 4 * closeness + unlikely };
  });
  return ranked.filter(each => each.closeness < NO_FIT).sort((a, b) => a.rank - b.rank);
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
    const standsOut = found.length && input.value.trim() && found[0].rank !== found[1]?.rank;
    const isFormer = found[0]?.former?.includes(input.value.trim()); // written out, it may mean the seat's last holder
    highlight(standsOut && !isFormer ? 0 : -1); // between equals, the referee must choose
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
    if (isComposing(event)) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (list.hidden) show(matches(input, names));
      else highlight(Math.max(0, Math.min(offered.length - 1, active + (event.key === "ArrowDown" ? 1 : -1))));
    } else if ((event.key === "Enter" || event.key === "Tab") && active >= 0) {
      pick(active);
    } else if (event.key === "Enter" && !list.hidden && input.value.trim()) {
      event.preventDefault();
      highlight(0);
    } else if (event.key === "Escape" && !list.hidden) {
      event.preventDefault();
      show([]);
    }
  });
}
