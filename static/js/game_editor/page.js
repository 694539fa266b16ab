// The game editor. It checks the text whenever typing pauses, and sends one request at a time.

import { Code } from "./code.js";
import { Drafts } from "./drafts.js";

const TYPING_MS = 700;
const byId = (id) => document.getElementById(id);
const form = byId("pick"), box = byId("text"), { name, origin, file } = form.elements;
const drafts = new Drafts(form.dataset.account), waiting = [];
let timer, current, delaySeconds, isKept = true;

// Drafts

const resumed = drafts.resume(box.value);
if (resumed) {
  box.value = resumed.text;
  name.value = resumed.name || name.value;
  origin.value = resumed.origin;
  byId("copied").textContent = "Your unsaved draft.";
}

function keep() {
  try {
    drafts.keep({ text: code.text, name: name.value, origin: origin.value });
    isKept = true;
  } catch {
    isKept = false;
    byId("kept").className = "notice warning";
    byId("kept").textContent = "This browser has no room to keep your draft. Download it, or discard older ones.";
  }
}

function listDrafts() {
  const rows = drafts.others().map((draft) => {
    const row = byId("draft-row").content.cloneNode(true);
    const title = draft.name || (draft.origin ? `From ${draft.origin}` : "A draft");
    Object.assign(row.querySelector("a"), { textContent: title, href: `?draft=${draft.id}` });
    row.querySelector("small").textContent = new Date(draft.changed).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
    row.querySelector("button").dataset.discards = draft.id;
    return row;
  });
  byId("drafts").hidden = !rows.length;
  byId("drafts").querySelector("ul").replaceChildren(...rows);
}

listDrafts();
byId("drafts").open = !resumed;
document.addEventListener("click", ({ target, defaultPrevented }) => {
  const id = target.closest("[data-discards]")?.dataset.discards;
  if (!id || defaultPrevented) return;
  drafts.discard(id);
  listDrafts();
});
addEventListener("beforeunload", (event) => isKept || event.preventDefault());

// The text

const code = new Code(byId("code"), box.value, () => {
  if (code.text) keep(); // replacing the text empties it for a moment
  clearTimeout(timer);
  timer = setTimeout(() => ask({ do: "check" }), TYPING_MS);
});
box.hidden = true;
name.addEventListener("input", keep);

byId("download").addEventListener("click", () => {
  const href = URL.createObjectURL(new Blob([code.text], { type: "text/x-python" }));
  Object.assign(document.createElement("a"), { href, download: `${name.value.trim() || origin.value || "game"}.py` }).click();
  URL.revokeObjectURL(href);
});

function takeUpload(text) {
  drafts.leave();
  origin.value = file.files[0]?.name.replace(/\.\w+$/, "") ?? "";
  byId("copied").textContent = "Your uploaded file.";
  code.text = text;
  clearTimeout(timer); // the answer that brought it has checked it
  listDrafts();
}

// Requests

function ask(values) {
  if (values.do !== "check" || waiting.at(-1)?.do !== "check") waiting.push(values);
  if (!current) send();
}

async function send() {
  while ((current = waiting.shift())) {
    form.ariaBusy = true;
    delaySeconds = 0;
    box.value = code.text;
    await htmx.ajax("POST", form.action, { source: form }).catch(() => {});
    byId("waiting").hidden = !delaySeconds;
    if (delaySeconds) {
      waiting.unshift(current);
      await new Promise((resolve) => setTimeout(resolve, 1000 * delaySeconds));
    } else if (current.do === "upload") {
      file.value = "";
      file.dispatchEvent(new Event("change", { bubbles: true })); // so that files.js lets go of it
    }
  }
  form.ariaBusy = null;
}

form.addEventListener("htmx:configRequest", ({ detail }) => {
  if (!current) return; // preparing.js is sending one again
  for (const key of ["do", "pick"]) detail.formData.delete(key); // htmx adds the button with the focus
  if (current.do !== "upload") detail.formData.delete("file");
  for (const [key, value] of Object.entries(current)) detail.formData.set(key, value);
});

let sentText;
form.addEventListener("htmx:beforeRequest", ({ detail }) => (sentText = detail.requestConfig.formData.get("text")));
form.addEventListener("wait", ({ detail }) => {
  delaySeconds = detail.seconds;
  byId("waiting").textContent = `${detail.why} Yours goes on ${delaySeconds > 1 ? `in ${delaySeconds} seconds` : "in a moment"}.`;
});
form.addEventListener("saved", () => {
  drafts.discardSaved(sentText);
  isKept ||= sentText === code.text;
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const { name: key, value } = event.submitter;
  if (key === "do") clearTimeout(timer); // each of these checks the text
  ask({ [key]: value });
});
form.addEventListener("change", ({ target }) => {
  if (target === file && file.files.length) ask({ do: "upload" });
  if (target.id === "all-sides") ask({ do: "play" });
});
form.addEventListener("click", ({ target }) => {
  if (target.matches("[data-line] > button")) code.goTo(Number(target.parentElement.dataset.line));
});

document.addEventListener("htmx:afterSwap", ({ target }) => {
  if (target.id !== "draft") return;
  if (byId("uploaded")) takeUpload(byId("uploaded").content.textContent);
  else if (sentText !== code.text) return code.mark([]); // the lines may have moved since
  const mistakes = [...form.querySelectorAll("[data-line]")];
  code.mark(mistakes.map((each) => ({ line: Number(each.dataset.line), words: each.querySelector("span") })));
});

ask({ do: "check" });
