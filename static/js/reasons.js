// Marks on the board the spaces that an adviser's reasons speak of.

{
  function mark() {
    const pointed = document.querySelector("#reasons [data-spaces]:is(:hover, :focus)");
    const reasons = pointed ? [pointed] : [...document.querySelectorAll("#reasons [data-own]")];
    const spaces = new Set(reasons.flatMap((reason) => reason.dataset.spaces.split(" ")));
    for (const cell of document.querySelectorAll("[data-space]")) {
      cell.classList.toggle("reasoned", spaces.has(cell.dataset.space));
    }
  }

  for (const name of ["pointerover", "focusin", "focusout", "htmx:afterSettle"]) document.addEventListener(name, mark);
  mark();
}
