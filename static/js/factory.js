// Redraw the game factory's picture as its rules change. Each request carries the draft that the last one drew, so
// clicks and changes wait their turn, and none is dropped.

{
  const TYPING_MS = 250;
  const form = document.getElementById("pick"), waiting = [];
  const byId = (id) => document.getElementById(id);
  const brush = () => form.querySelector("[name=brush]:checked");
  let timer, current, leaving, pressed;

  function ask(values) {
    if (Object.keys(values).length || !waiting.length) waiting.push(values); // any request carries the rules
    if (!current) next();
  }

  async function next() {
    byId("draft").ariaBusy = true;
    while ((current = waiting.shift())) await htmx.ajax("POST", form.action, { source: form }).catch(() => {});
    byId("draft").ariaBusy = null;
    if (byId(leaving)) form.requestSubmit(byId(leaving));
    leaving = null;
  }

  form.addEventListener("htmx:configRequest", ({ detail }) => {
    for (const name of ["do", "pick", "look"]) detail.formData.delete(name); // htmx adds the button with the focus
    for (const [name, value] of Object.entries(current)) detail.formData.set(name, value);
  });

  form.addEventListener("redraw", () => {
    clearTimeout(timer);
    ask({});
  });
  form.addEventListener("input", ({ target }) => {
    if (!target.matches("#rules *, #start")) return;
    clearTimeout(timer);
    timer = setTimeout(() => htmx.trigger(form, "redraw"), target.matches("select, [type=checkbox]") ? 0 : TYPING_MS);
  });

  // Only saving and asking for a report load a page.
  form.addEventListener("submit", (event) => {
    const { id, name, value, dataset } = event.submitter;
    clearTimeout(timer);
    if ("loads" in dataset && !current) return;
    event.preventDefault();
    if ("loads" in dataset) return void (leaving = id);
    if (brush() && name === "pick") form.dataset.unsaved = "";
    ask({ [name]: value, ...(brush() && { brush: brush().value }) });
  });

  // A redraw between the press and the release of a button would swallow the click.
  form.addEventListener("pointerdown", ({ target }) => (pressed = target.closest("button")));
  form.addEventListener("pointerup", ({ clientX, clientY, pointerType }) => {
    const released = document.elementFromPoint(clientX, clientY)?.closest("button");
    if (pointerType === "mouse" && pressed?.id && !pressed.isConnected && released?.id === pressed.id) released.click();
  });

  let chosen;
  document.addEventListener("htmx:beforeSwap", () => (chosen = brush()?.id));
  document.addEventListener("htmx:afterSwap", () => {
    if (byId(chosen)) byId(chosen).checked = true;
    for (const field of document.querySelectorAll("#rules .field")) {
      field.querySelector("input, select").ariaInvalid = field.querySelector(".field-error") ? "true" : null;
    }
  });
}
