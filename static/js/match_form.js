// Show as many opponents and seats as the chosen game has.

const matchForm = document.getElementById("match-form");

function fitToGame() {
  const players = Number(matchForm.elements.game.selectedOptions[0].dataset.players);
  for (const part of matchForm.querySelectorAll("[data-needs]")) {
    part.hidden = part.disabled = Number(part.dataset.needs) > players;
    if (part.hidden && part.selected) part.parentElement.value = "";
  }
}

matchForm.elements.game.addEventListener("change", fitToGame);
fitToGame();
