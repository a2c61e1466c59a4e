// Adding a finding by name: a combobox over the service's term search.

import { byId, call, element, latest } from "./service.js";

const box = byId("search"), list = byId("options");
let matches = [], active = 0, searched = "", pickOnArrival = false;

function show(found, message = "") {
  matches = found;
  list.replaceChildren(...found.map(option), ...(message ? [element("li", message, "muted")] : []));
  list.hidden = !list.children.length;
  box.ariaExpanded = !list.hidden;
  activate(0);
}

function option({ id, label, synonym }, place) {
  const item = Object.assign(element("li", `${label} `), { id: `option-${place}`, role: "option" });
  item.append(element("span", synonym ? `${synonym} · ${id}` : id, "small muted"));
  return item;
}

function activate(place) {
  active = place;
  matches.forEach((_, other) => (list.children[other].ariaSelected = other === place));
  box.setAttribute("aria-activedescendant", matches.length ? `option-${place}` : "");
}

export function watchSearch(add) {
  const pick = (place) => {
    if (!matches[place]) return;
    add(matches[place].id, matches[place].label, "present");
    box.value = "";
    show([]);
  };
  const search = latest(
    async (signal) => {
      const typed = box.value, query = new URLSearchParams({ q: typed, limit: 8 });
      const found = typed.trim() ? await (await call(`v1/terms?${query}`, undefined, signal)).json() : [];
      searched = typed;
      show(found, typed.trim() && !found.length ? "No finding has this name." : "");
      if (pickOnArrival) pick(0);
    },
    (error) => show([], error.message),
  );
  box.addEventListener("input", () => {
    pickOnArrival = false;
    search(80);
  });
  box.addEventListener("blur", () => show([]));
  box.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: matches.length - 1 }[event.key];
    if (step !== undefined && matches.length) activate((active + step) % matches.length);
    else if (event.key === "Escape") show([]);
    else if (event.key !== "Enter") return;
    else if (searched === box.value && matches.length) pick(active);
    else {
      // The list on show belongs to fewer letters than have been typed.
      pickOnArrival = true;
      search();
    }
    event.preventDefault();
  });
  list.addEventListener("mousedown", (event) => {
    event.preventDefault(); // the box keeps the focus
    pick([...list.children].indexOf(event.target.closest("li")));
  });
}
