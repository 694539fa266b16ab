// Shows each move since the viewer's last in turn. The server sends the boards between as templates, and they are laid
// over the real board, which is already up to date. Until the last, #table has the class "replaying".
// If chance had a part, it is "telling" too: the controls wait, so that a quick tap cannot hide what came up.

{
  const BETWEEN_MOVES_MS = 90, CHANCE_MS = 520, DECISIVE_MS = 1400, LONGEST_RUN_MS = 3500;
  const byId = (id) => document.getElementById(id);
  let timer, stage;

  // Nothing that looks for a space or a control may find a frame's.
  function lay(frame) {
    stage.replaceChildren(frame.content.cloneNode(true));
    for (const element of stage.querySelectorAll("[id], [role], [data-space]")) {
      if ("space" in element.dataset) element.dataset.place = element.dataset.space;
      for (const name of ["id", "role", "aria-label", "data-space"]) element.removeAttribute(name);
    }
    byId("telling").firstElementChild.textContent = frame.dataset.caption;
  }

  function clear() {
    clearTimeout(timer);
    stage?.remove();
    stage = undefined;
    byId("table").classList.remove("replaying", "telling");
    byId("telling")?.setAttribute("hidden", "");
  }

  function finish() {
    if (!stage) return;
    const before = motion.survey(stage);
    clear();
    motion.show(before, byId("pick"));
    document.dispatchEvent(new Event("frames-shown"));
  }

  function play(before) {
    const frames = [...document.querySelectorAll("template.frame")];
    const isLucky = frames.some(({ dataset }) => dataset.luck);
    if (!frames.length || byId("zoom")?.checked || (motion.isReduced() && !isLucky)) return false;
    const ordinary = Math.min(CHANCE_MS, LONGEST_RUN_MS / frames.length);
    stage = Object.assign(document.createElement("div"), { className: "frames", ariaHidden: "true", inert: true });
    byId("pick").after(stage);
    byId("table").classList.add("replaying");
    byId("table").classList.toggle("telling", isLucky);
    byId("telling").hidden = !isLucky;

    (function next() {
      const frame = frames.shift();
      if (!frame) return finish();
      if (stage.firstChild) before = motion.survey(stage);
      lay(frame);
      const moving = before ? motion.show(before, stage) : 0;
      const usual = isLucky ? ordinary : moving + BETWEEN_MOVES_MS;
      timer = setTimeout(next, frame.dataset.luck === "decisive" ? DECISIVE_MS : usual);
    })();
    return true;
  }

  document.addEventListener("htmx:configRequest", ({ detail }) => (detail.headers["Moves-Seen"] = byId("table").dataset.length));
  document.addEventListener("htmx:beforeSwap", ({ detail }) => detail.target.id === "table" && clear());
  document.addEventListener("board-redrawn", (event) => play(event.detail) && event.preventDefault());
  document.addEventListener("click", ({ target }) => target.closest("#skip") && finish());
  document.addEventListener("keydown", ({ key }) => key === "Escape" && finish());
  if (performance.getEntriesByType("navigation")[0]?.type === "navigate") play();
}
