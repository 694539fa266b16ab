// Marks on the board the spaces of the reason that is pointed at, or has been tapped.

{
  function mark() {
    const pointed = document.querySelector("#reasons [data-spaces]:is(:hover, :focus)");
    const spaces = new Set(pointed?.dataset.spaces.split(" "));
    for (const cell of document.querySelectorAll("[data-space]")) {
      cell.classList.toggle("reasoned", spaces.has(cell.dataset.space));
    }
  }

  for (const name of ["pointerover", "focusin", "focusout", "htmx:afterSettle"]) document.addEventListener(name, mark);
  mark();
}
