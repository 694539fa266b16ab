// A term is a link to the glossary. With scripts, it shows its explanation on the spot instead.

{
  const box = document.getElementById("explanation");
  const [name, says, more] = box.children;
  const MARGIN = 8;

  function explain(term) {
    name.textContent = term.dataset.name;
    says.textContent = term.dataset.says;
    more.hidden = !term.dataset.manual;
    more.href = term.dataset.manual;
    box.showPopover();

    const word = term.getBoundingClientRect();
    const furthestLeft = document.documentElement.clientWidth - box.offsetWidth - MARGIN;
    const fitsBelow = word.bottom + box.offsetHeight + MARGIN < innerHeight;
    const top = fitsBelow ? word.bottom + MARGIN / 2 : word.top - box.offsetHeight - MARGIN / 2;
    box.style.left = `${scrollX + Math.max(MARGIN, Math.min(word.left, furthestLeft))}px`;
    box.style.top = `${scrollY + Math.max(MARGIN, top)}px`;
    box.focus({ preventScroll: true }); // Esc closes it, and the browser gives the focus back
  }

  document.addEventListener("click", (event) => {
    const term = event.target.closest("a.term");
    if (!term || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    box.hidePopover();
    explain(term);
  });
}
