// The note, the findings in it, and the clinician's corrections and additions.

import { byId, call, element } from "./service.js";

const UNREAD = { text: "", hpo: [], excluded: [], mentions: [] };
const note = byId("note"), marked = byId("marked"), list = byId("findings");
const chosen = new Map(); // HPO id -> status, as set by hand
const added = new Map(); // HPO id -> label
let reading = UNREAD;

const isNoted = (id) => reading.mentions.some((mention) => mention.term === id);

function statusOf(id) {
  if (chosen.has(id)) return chosen.get(id);
  return reading.hpo.includes(id) ? "present" : reading.excluded.includes(id) ? "excluded" : "uncertain";
}

export async function readNote(signal) {
  const text = note.value;
  if (text === reading.text) return;
  reading = text.trim() ? { text, ...(await (await call("v1/extract", { text }, signal)).json()) } : { ...UNREAD, text };
  // A correction goes with the words that it corrected.
  for (const id of chosen.keys()) if (!added.has(id) && !isNoted(id)) chosen.delete(id);
  markNote();
  listFindings();
}

// Returns the fields of a case, or null while there is nothing to rank.
export function findings() {
  const ids = [...added.keys(), ...reading.mentions.map((mention) => mention.term)];
  if (!ids.length) return null;
  const given = (status) => [...added.keys()].filter((id) => !isNoted(id) && statusOf(id) === status);
  const corrections = Object.fromEntries([...chosen].filter(([id]) => isNoted(id)));
  return { text: reading.text, hpo: given("present"), excluded: given("excluded"), corrections };
}

export function addFinding(id, label, status) {
  added.set(id, label);
  chosen.set(id, status);
  markNote();
  listFindings();
}

export function forgetFindings() {
  added.clear();
  chosen.clear();
  reading = UNREAD;
  markNote();
  listFindings();
}

function markNote() {
  const typed = Array.from(note.value), read = Array.from(reading.text); // the service counts code points
  let unchanged = 0, done = 0;
  while (unchanged < read.length && typed[unchanged] === read[unchanged]) unchanged++;
  const pieces = document.createDocumentFragment();
  for (const { start, end, term, status } of [...reading.mentions].sort((a, b) => a.start - b.start)) {
    if (end <= done || end > unchanged) continue;
    const from = Math.max(start, done), shown = chosen.get(term) ?? status.replace("relative", "uncertain");
    pieces.append(typed.slice(done, from).join(""), element("mark", typed.slice(from, end).join(""), shown));
    done = end;
  }
  marked.replaceChildren(pieces, `${typed.slice(done).join("")}\n`);
  marked.scrollTop = note.scrollTop;
  byId("legend").hidden = !reading.mentions.length;
}

function listFindings() {
  const rows = new Map([...added].reverse().map(([id, label]) => [id, [label, isNoted(id) ? "" : "added"]]));
  for (const { term, label, status } of reading.mentions) {
    const why = status === "relative" ? "a relative’s" : status === "uncertain" ? "uncertain" : "";
    if (!rows.has(term)) rows.set(term, [label, statusOf(term) === "uncertain" ? why : ""]);
  }
  list.replaceChildren(...[...rows].map(([id, [label, origin]]) => findingRow(id, label, origin)));
}

function findingRow(id, label, origin) {
  const row = byId("finding").content.cloneNode(true);
  Object.assign(row.querySelector(".label"), { textContent: label, title: id });
  row.querySelector(".origin").textContent = origin;
  row.querySelector(".choice").ariaLabel = label;
  for (const radio of row.querySelectorAll("input")) Object.assign(radio, { name: id, checked: radio.value === statusOf(id) });
  return row;
}

export function watchFindings(changed) {
  note.addEventListener("scroll", () => (marked.scrollTop = note.scrollTop));
  note.addEventListener("input", () => {
    markNote();
    changed(250);
  });
  list.addEventListener("change", ({ target }) => {
    chosen.set(target.name, target.value);
    markNote();
    changed();
  });
}
