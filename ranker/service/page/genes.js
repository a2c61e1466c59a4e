// The candidate genes: pasted, chosen or dropped. The service reads them, as the command line would.

import { byId, call } from "./service.js";

const box = byId("genes"), sample = byId("sample"), count = byId("gene-count");
const WHOLE_GENOME = "Without a list, every gene is ranked.";
let file = null, names; // undefined while the list has not been read

// Returns the names, or null for the whole genome.
export async function readGenes(signal) {
  if (names !== undefined) return names;
  if (!file && !box.value.trim()) {
    count.textContent = WHOLE_GENOME;
    return (names = null);
  }
  // A file's name may be the patient's, so only its ending is sent.
  const query = new URLSearchParams({ name: `genes${file ? (file.name.match(/(\.\w+)?(\.b?gz)?$/i)[0]) : ".txt"}` });
  if (sample.value) query.set("sample", sample.value);
  count.textContent = "Reading…";
  try {
    const list = await (await call(`v1/genes?${query}`, file ?? new Blob([box.value]), signal)).json();
    const whose = list.sample ? ` with a variant in ${list.sample}` : "";
    count.textContent = [`${list.names.length.toLocaleString("en")} gene${list.names.length === 1 ? "" : "s"}${whose}.`, ...list.skipped].join(" ");
    return (names = list.names);
  } catch (error) {
    count.textContent = "";
    if (!error.samples) throw error;
    sample.replaceChildren(new Option("Choose…", ""), ...error.samples.map((name) => new Option(name, name)));
    byId("which").hidden = false;
    sample.focus();
    throw new Error("This VCF holds several people. Choose the patient’s sample under Candidate genes.");
  }
}

export function takeFile(chosen) {
  file = chosen;
  names = undefined;
  box.hidden = Boolean(file);
  byId("chosen").hidden = !file;
  byId("file-name").textContent = file?.name ?? "";
  byId("which").hidden = true;
  byId("file").value = "";
  sample.replaceChildren();
}

export function watchGenes(changed) {
  const reread = (pause) => {
    names = undefined;
    changed(pause);
  };
  const take = (chosen) => {
    takeFile(chosen);
    changed();
  };
  count.textContent = WHOLE_GENOME;
  box.addEventListener("input", () => reread(250));
  sample.addEventListener("change", () => reread());
  byId("choose").addEventListener("click", () => byId("file").click());
  byId("file").addEventListener("change", ({ target }) => target.files.length && take(target.files[0]));
  byId("drop-file").addEventListener("click", () => {
    take(null);
    box.focus();
  });
  // Anywhere on the page: a browser would otherwise open the file, and the case would be lost.
  for (const type of ["dragover", "dragleave", "drop"]) {
    document.addEventListener(type, (event) => {
      if (!event.dataTransfer.types.includes("Files")) return;
      event.preventDefault();
      document.body.classList.toggle("dragging", type === "dragover");
      if (type === "drop") take(event.dataTransfer.files[0]);
    });
  }
}
