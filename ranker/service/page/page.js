// Ties the inputs to the ranking. The service draws the ranking, with the templates of the report.

import { addFinding, findings, forgetFindings, readNote, watchFindings } from "./findings.js";
import { readGenes, takeFile, watchGenes } from "./genes.js";
import { watchSearch } from "./search.js";
import { byId, call, latest } from "./service.js";

const EXAMPLE = {
  note: `A 14-year-old girl with tall stature and arachnodactyly. She has myopia, pectus carinatum, scoliosis and joint hypermobility. Echocardiography shows a dilated aortic root and possible mitral valve prolapse.

No intellectual disability or seizures. Her father had a pneumothorax.`,
  genes: "ABCA4 ADAMTSL4 BGN CBS CHD7 COL2A1 COL3A1 COL5A1 DMD FBN1 FBN2 FLNA LRP2 MED12 MYH11 NF1 NSD1 PLOD1 RYR1 SKI SMAD3 TGFB2 TGFBR2 TTN",
};
const result = byId("result");
let shown = null; // the case whose ranking is on the page

function show(ranked, html = "", problem = "") {
  const opened = new Set([...result.querySelectorAll("details[open]")].map((details) => details.dataset.key));
  const hadFocus = result.contains(document.activeElement);
  shown = ranked;
  result.innerHTML = html; // escaped by the service
  result.ariaBusy = false;
  for (const details of result.querySelectorAll("details")) details.open = opened.has(details.dataset.key);
  if (hadFocus) byId("ranking").focus({ preventScroll: true });
  byId("welcome").hidden = Boolean(html || problem);
  byId("problem").hidden = !problem;
  byId("problem").textContent = problem;
  byId("download").disabled = !ranked;
  byId("spoken").textContent = result.querySelector(".card")?.innerText ?? "";
}

// After a failure no ranking stays: it would belong to other findings or other genes.
const fail = (error) => show(null, "", error.message);

const rank = latest(async (signal) => {
  await readNote(signal);
  const candidates = await readGenes(signal), patient = findings();
  if (!patient) return show(null, "", byId("note").value.trim() && "No finding was recognised in the note. Add findings by name.");
  const ranked = { ...patient, candidates };
  show(ranked, await (await call(`page/ranking${location.search}`, ranked, signal)).text());
}, fail);

function update(pause) {
  result.ariaBusy = byId("download").disabled = true;
  rank(pause);
}

function add(id, label, status) {
  addFinding(id, label, status);
  update();
}

async function download() {
  const id = byId("case").value.trim() || "case";
  const report = await (await call(`v1/report${location.search}`, { id, ...shown })).blob();
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(report), download: `${id}-report.html` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

watchFindings(update);
watchGenes(update);
watchSearch(add);
result.addEventListener("click", ({ target: { dataset } }) => dataset.status && add(dataset.term, dataset.label, dataset.status));
byId("download").addEventListener("click", () => download().catch(fail));
byId("clear").addEventListener("click", () => {
  byId("case").value = byId("note").value = byId("genes").value = byId("search").value = "";
  forgetFindings();
  takeFile(null);
  update();
  byId("note").focus();
});
byId("example").addEventListener("click", () => {
  for (const [id, text] of Object.entries(EXAMPLE)) {
    byId(id).value = text;
    byId(id).dispatchEvent(new Event("input"));
  }
  byId("note").focus();
});
