// A board on a page that htmx redraws. It is one tab stop, within which the arrow keys move, and it keeps its zoom.

{
  const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const byId = (id) => document.getElementById(id);
  const spaces = () => [...document.querySelectorAll(".play-area .cell > *")];
  let cursor, kept, scrolled;

  function placeCursor(wanted) {
    if (!document.querySelector("#pick")) return null;
    const all = spaces();
    const buttons = all.filter((space) => space.matches("button"));
    const space = wanted ?? byId(cursor) ?? all.find((each) => each.matches(".selected > *")) ?? buttons[0] ?? all[0];
    for (const each of all) {
      const index = each === space ? "0" : "-1";
      if (each.getAttribute("tabindex") !== index) each.setAttribute("tabindex", index);
    }
    return space;
  }

  // Layers lie side by side, so left and right run on into the next one.
  function neighbour(space, [across, down]) {
    const cell = space.parentElement;
    const layers = [...byId("boards").children];
    const width = cell.parentElement.cells.length - 1;
    const column = layers.indexOf(cell.closest("table")) * width + cell.cellIndex - 1 + across;
    const row = layers[Math.floor(column / width)]?.rows[cell.parentElement.rowIndex + down];
    return row?.cells[(column % width) + 1]?.firstElementChild;
  }

  function showTheAction() {
    const frame = byId("boards");
    const cell = frame?.querySelector(".selected") ?? [...(frame?.querySelectorAll(".last") ?? [])].pop();
    if (!cell) return;
    const [inner, outer] = [cell, frame].map((each) => each.getBoundingClientRect());
    if (inner.left < outer.left || inner.right > outer.right || inner.top < outer.top || inner.bottom > outer.bottom) {
      frame.scrollBy(inner.x - outer.x - (outer.width - inner.width) / 2, inner.y - outer.y - (outer.height - inner.height) / 2);
    }
  }

  document.addEventListener("keydown", (event) => {
    if (!(event.key in STEPS) || event.altKey || !event.target.matches(".cell > *")) return;
    event.preventDefault();
    neighbour(event.target, STEPS[event.key])?.focus();
  });

  document.addEventListener("focusin", ({ target }) => {
    if (target.matches(".cell > *")) cursor = placeCursor(target)?.id;
  });

  function dress() {
    document.querySelector(".zoom")?.removeAttribute("hidden"); // a page without this script has no zoom
    byId("boards")?.classList.toggle("zoomed", Boolean(byId("zoom")?.checked));
    byId("boards")?.classList.toggle("unmarked", !byId("sensitivity")?.open);
  }

  document.addEventListener("toggle", dress, true);
  document.addEventListener("change", ({ target }) => {
    if (target.id !== "zoom") return;
    dress();
    showTheAction();
  });

  document.addEventListener("htmx:beforeSwap", () => {
    kept = [...document.querySelectorAll("[data-kept]")].map(({ id, open, checked }) => ({ id, open, checked }));
    scrolled = byId("boards") && [byId("boards").scrollLeft, byId("boards").scrollTop];
  });

  function redrawn() {
    for (const { id, open, checked } of kept ?? []) Object.assign(byId(id) ?? {}, open === undefined ? { checked } : { open });
    dress();
    const space = placeCursor(); // before anything is measured, so that the page is laid out once
    if (byId("zoom")?.checked) {
      byId("boards").scrollTo(...(scrolled ?? [0, 0]));
      showTheAction();
    }
    for (const list of document.querySelectorAll(".history")) {
      list.scrollTop = (list.querySelector("[aria-current]") ?? list.lastElementChild ?? list).offsetTop - list.clientHeight / 2;
    }
    return space;
  }

  // If the page is redrawn while the mouse is down on a button, the browser sends no click. Its successor gets one.
  let pressed;
  document.addEventListener("mousedown", ({ target, button }) => (pressed = button === 0 && target.closest(".playground button[id]")));
  document.addEventListener("mouseup", ({ target, detail }) => {
    const button = target.closest("button:enabled");
    if (!pressed || pressed.isConnected || button?.id !== pressed.id) return;
    button.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true, detail }));
  });

  // A piece that has stepped slides from where it was, and one that has changed colour turns over.
  const pieces = () => new Map([...document.querySelectorAll(".table-top .cell .piece:not(.ghost), #draft .cell .piece:not(.ghost)")].map((piece) => [piece.closest(".cell").dataset.space, piece]));
  let before;
  document.addEventListener("htmx:beforeSwap", () => (before = pieces()));
  document.addEventListener("htmx:afterSwap", () => {
    if (!before?.size || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
    const now = pieces();
    for (const [space, piece] of now) {
      if (before.get(space)?.className === piece.className) continue;
      const left = piece.closest(".last") && [...document.querySelectorAll(".cell.left")].find(({ dataset }) => before.get(dataset.space)?.className === piece.className && !now.has(dataset.space));
      if (left) {
        const [from, to] = [left, piece.closest(".cell")].map((cell) => cell.getBoundingClientRect());
        piece.animate({ translate: [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"], zIndex: [2, 2] }, { duration: 220, easing: "ease-out" });
      } else if (before.has(space)) piece.animate({ scale: ["0 1", "1 1"] }, { duration: 260, easing: "ease-out" });
    }
  });

  htmx.config.attributesToSettle = []; // no style needs it, and a large board has hundreds of ids to match
  let hadFocus;
  document.addEventListener("htmx:beforeSwap", () => (hadFocus = document.activeElement));
  document.addEventListener("htmx:afterSwap", () => {
    const space = redrawn();
    if (hadFocus === document.body || hadFocus?.isConnected) return;
    const again = byId(hadFocus?.id);
    const fallback = space ?? document.querySelector(".play-area button, .stepper :enabled");
    (byId("headline") ?? (again && !again.disabled ? again : fallback))?.focus({ preventScroll: true });
  });
  redrawn();
}
