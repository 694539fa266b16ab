// Behaviour that any page can ask for: confirmations and sortable tables.

document.addEventListener("click", (event) => {
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// In a part marked data-latest, an answer that a newer question has overtaken is not shown: it would undo that choice.
const newestQuestion = new WeakMap();
document.addEventListener("htmx:confirm", ({ detail }) => newestQuestion.set(detail.target, detail.triggeringEvent));
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  const overtaken = newestQuestion.get(detail.target) !== detail.requestConfig.triggeringEvent;
  if (overtaken && detail.target.matches("[data-latest]")) detail.shouldSwap = false;
});

function sortBy(heading) {
  const body = heading.closest("table").tBodies[0];
  const descending = heading.ariaSort ? heading.ariaSort === "ascending" : heading.cellIndex > 0;
  const sign = descending ? -1 : 1;
  const compare = (a, b) => {
    if (!("value" in a.dataset)) return sign * a.textContent.localeCompare(b.textContent);
    const [x, y] = [a, b].map((cell) => parseFloat(cell.dataset.value));
    return isNaN(x) - isNaN(y) || sign * (x - y) || 0; // blanks go last either way
  };
  body.append(...[...body.rows].sort((a, b) => compare(a.cells[heading.cellIndex], b.cells[heading.cellIndex])));
  for (const other of heading.parentElement.cells) other.ariaSort = null;
  heading.ariaSort = descending ? "descending" : "ascending";
}

for (const heading of document.querySelectorAll("table[data-sortable] thead th")) {
  const button = Object.assign(document.createElement("button"), { type: "button" });
  button.append(...[...heading.childNodes].filter((node) => !node.matches?.(".term")));
  button.addEventListener("click", () => sortBy(heading));
  heading.prepend(button);
}

// A fold marked data-remembered stays open from page to page, once it has been opened in this tab.
for (const fold of document.querySelectorAll("details[data-remembered]")) {
  const key = `unfolded ${fold.id}`;
  fold.open ||= sessionStorage.getItem(key) === "true";
  fold.querySelector("summary").addEventListener("click", () => sessionStorage.setItem(key, !fold.open));
}

// A button marked data-copies copies the box that it names. Without HTTPS there is no clipboard, so it only selects.
document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copies]"), box = document.getElementById(button?.dataset.copies);
  if (!box) return;
  box.select();
  await navigator.clipboard?.writeText(box.value).then(() => (button.lastElementChild.textContent = "Copied"), () => {});
});
