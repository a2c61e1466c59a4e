// Ties the inputs to the ranking. The service draws the ranking, with the templates of the report.

import { addFinding, findings, forgetFindings, readNote, watchFindings } from "./findings.js";
import { readGenes, takeFile, watchGenes } from "./genes.js";
import { watchSearch } from "./search.js";
import { byId, call, latest } from "./service.js";

const EXAMPLE = {
  note: `A 14-year-old girl with short stature, a webbed neck and pectus excavatum. She has ptosis, low-set ears and bruises easily. Echocardiography shows pulmonary valve stenosis and a possible atrial septal defect.

No intellectual disability or seizures. Her father has hearing loss.`,
  genes: "ABCA4 ACTB ANKRD11 BRAF CHD7 COL5A1 DMD ELN FBN1 FGD1 FLNA JAG1 KMT2D LRP2 MYH7 NF1 NSD1 PTPN11 RYR1 SCN1A SHOX SOS1 TBX5 TTN",
};
const result = byId("result");
let shown = null; // the case whose ranking is on the page
let drawing = null;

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
  // The service finishes even a cancelled ranking, so only one is asked for at a time.
  await Promise.allSettled([drawing]);
  signal.throwIfAborted();
  drawing = call(`page/ranking${location.search}`, ranked).then((response) => response.text());
  const html = await drawing;
  if (!signal.aborted) show(ranked, html);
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
