// Redraw the game factory's picture as its rules change.

{
  const TYPING_MS = 250;
  const form = document.getElementById("pick");
  let timer;

  document.getElementById("rules").addEventListener("input", ({ target }) => {
    clearTimeout(timer);
    timer = setTimeout(() => htmx.trigger(form, "redraw"), target.matches("select, [type=checkbox]") ? 0 : TYPING_MS);
  });

  // Saving leaves the page, so htmx must not see it. Enter in the name means to save.
  document.addEventListener("submit", (event) => {
    clearTimeout(timer);
    if (event.submitter?.id === "save") event.stopPropagation();
  }, true);
  form.elements.name.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    document.getElementById("save").click();
  });

  document.addEventListener("htmx:afterSettle", () => {
    for (const field of document.querySelectorAll("#rules .field")) {
      const input = field.querySelector("input, select");
      if (field.querySelector(".field-error")) input.setAttribute("aria-invalid", "true");
      else input.removeAttribute("aria-invalid");
    }
  });
}
