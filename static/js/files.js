// A chosen file is kept when its page refreshes, or comes back with an error about something else.
// A browser empties a file box at each load, so the file waits in IndexedDB, and is taken out by the next page.

{
  const WAITING = "chosen files"; // in sessionStorage: this tab's keys in the store, by box
  const FORGOTTEN_AFTER_MS = 3_600_000; // a tab that was closed leaves its files behind
  const waiting = () => JSON.parse(sessionStorage.getItem(WAITING)) ?? {};
  const placeOf = (box) => `${box.form.getAttribute("action") ?? location.pathname} ${box.id}`;
  const boxes = () => [...document.querySelectorAll("input[type=file]")];
  const answer = (request) => new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });

  let database;
  async function store() {
    database ??= answer(Object.assign(indexedDB.open("files"), { onupgradeneeded: ({ target }) => target.result.createObjectStore("files") }));
    return (await database).transaction("files", "readwrite").objectStore("files");
  }

  async function keep(box) {
    const file = box.files[0], key = Date.now() + Math.random(), earlier = waiting()[placeOf(box)];
    sessionStorage.setItem(WAITING, JSON.stringify({ ...waiting(), [placeOf(box)]: file && key }));
    const files = await store();
    if (earlier) files.delete(earlier);
    if (file) files.put(file, key);
    files.transaction.commit();
  }

  function putBack(box, file) {
    const chosen = new DataTransfer();
    chosen.items.add(file);
    box.files = chosen.files;
    const note = Object.assign(document.createElement("p"), { className: "hint kept-file", role: "status" });
    note.textContent = `${file.name} is kept as it was when you chose it. If you have changed it since, choose it again.`;
    (box.closest(".inline") ?? box).after(note);
    return keep(box);
  }

  // A file that was itself refused must be chosen again, and one that the page has read already is not wanted twice.
  function isStillWanted(box) {
    if (box.files.length || box.ariaInvalid) return false;
    if ("posted" in document.body.dataset) return !("readAtOnce" in box.dataset) && Boolean(box.form.querySelector(".field-error, .notice.error"));
    return refreshed;
  }

  const refreshed = performance.getEntriesByType("navigation")[0]?.type === "reload" || sessionStorage.getItem("refreshing") !== null;
  sessionStorage.removeItem("refreshing");
  document.addEventListener("htmx:beforeOnLoad", ({ detail }) => {
    if (detail.xhr.getResponseHeader("HX-Refresh")) sessionStorage.setItem("refreshing", "");
  });

  async function takeOut() {
    const keys = waiting();
    if (!Object.keys(keys).length) return;
    sessionStorage.removeItem(WAITING);
    const files = await store();
    const wanted = boxes().filter((box) => keys[placeOf(box)] && isStillWanted(box));
    const found = wanted.map((box) => answer(files.get(keys[placeOf(box)])));
    for (const key of Object.values(keys)) files.delete(key);
    files.delete(IDBKeyRange.upperBound(Date.now() - FORGOTTEN_AFTER_MS));
    for (const [place, file] of (await Promise.all(found)).entries()) {
      if (file && !wanted[place].files.length) await putBack(wanted[place], file);
    }
  }

  document.addEventListener("change", ({ target }) => {
    if (!target.matches("input[type=file]")) return;
    target.closest(".field")?.querySelector(".kept-file")?.remove();
    keep(target);
  });
  takeOut();
}
