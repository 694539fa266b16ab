// A board on a page that htmx redraws. It is one tab stop, within which the arrow keys move, and it keeps its zoom.

{
  const STEPS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  const byId = (id) => document.getElementById(id);
  const spaces = () => [...document.querySelectorAll(".play-area .cell[data-space] > *")];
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

  // Under the mouse, and from a tap until the answer, a faint piece shows where the move would land.
  function aim(button) {
    document.querySelector(".piece.aimed")?.remove();
    const landing = button && [...document.querySelectorAll("[data-placing]")].find(({ value }) => value === button.value);
    landing?.prepend(Object.assign(document.createElement("i"), { className: `piece ghost aimed ${landing.dataset.placing}` }));
  }

  document.addEventListener("pointerover", ({ target, pointerType }) => {
    if (pointerType === "mouse" && !target.closest(".play-area [aria-busy], #table[aria-busy]")) aim(target.closest(".cell > button"));
  });
  document.addEventListener("click", ({ target }) => target.closest(".cell > button") && aim(target.closest("button")));

  // If the page came out shorter, the browser would scroll it, and the board would move from under the finger.
  document.addEventListener("htmx:beforeSwap", () => (document.body.style.minHeight = `${scrollY + innerHeight}px`));

  htmx.config.attributesToSettle = []; // no style needs it, and a large board has hundreds of ids to match
  let hadFocus;
  document.addEventListener("htmx:beforeSwap", () => (hadFocus = document.activeElement));
  document.addEventListener("htmx:afterSwap", () => {
    const space = redrawn();
    if (document.querySelector(".play-area [data-focus]")) return document.querySelector(".play-area [data-focus]").focus({ preventScroll: true });
    if (hadFocus === document.body || hadFocus?.isConnected) return;
    const again = byId(hadFocus?.id);
    const fallback = space ?? document.querySelector(".play-area button, .stepper :enabled");
    (byId("headline") ?? (again && !again.disabled ? again : fallback))?.focus({ preventScroll: true });
  });
  redrawn();
}
