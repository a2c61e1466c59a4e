// Calls to the service, and two small tools that every part of the page uses.

export const byId = (id) => document.getElementById(id);

export function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

let signingIn = null;

function signIn() {
  signingIn ??= new Promise((resolve) => {
    byId("token").value = "";
    byId("sign-in").addEventListener("close", resolve, { once: true });
    byId("sign-in").showModal();
  }).finally(() => (signingIn = null));
  return signingIn;
}

// Sends `body` as it is if it is a file, and as JSON otherwise. A refusal is thrown with its fields.
export async function call(path, body, signal) {
  const token = byId("token").value.trim();
  const response = await fetch(path, {
    method: body === undefined ? "GET" : "POST",
    body: body instanceof Blob ? body : JSON.stringify(body),
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    signal,
  }).catch((error) => {
    throw signal?.aborted ? error : new Error("The service does not answer. Is `ranker serve` still running?");
  });
  if (response.ok) return response;
  if (response.status === 401) {
    await signIn();
    if (byId("token").value && byId("token").validity.valid) return call(path, body, signal);
    byId("token").value = "";
  }
  const refusal = await response.json().catch(() => ({ detail: `The service answered ${response.status}.` }));
  throw Object.assign(new Error(refusal.detail), refusal);
}

// Returns a function that starts `work` after a pause in typing, and cancels any earlier start,
// so that a late answer can never overwrite a newer one.
export function latest(work, onError) {
  let current = new AbortController();
  return (pause = 0) => {
    current.abort();
    const { signal } = (current = new AbortController());
    setTimeout(() => signal.aborted || work(signal).catch((error) => signal.aborted || onError(error)), pause);
  };
}
