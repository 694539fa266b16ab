// Fit the form to the chosen game: its number of seats, the bots that can play it, and a worthy adviser.
// A bot that was chosen stays chosen. If it cannot play the game, the site says why.

const matchForm = document.getElementById("match-form");
const chosenGame = () => matchForm.elements.game.selectedOptions[0].dataset;
let lastSuggested = chosenGame().suggested;

function fitToGame() {
  const { players = 2, suggested = lastSuggested, unfit = "" } = chosenGame();
  for (const part of matchForm.querySelectorAll("[data-needs]")) {
    part.hidden = part.disabled = Number(part.dataset.needs) > Number(players);
    if (part.hidden && part.selected) part.parentElement.value = "";
  }
  for (const list of matchForm.querySelectorAll("select:has([data-kind])")) {
    if (suggested && list.name === "adviser" && list.value === lastSuggested) list.value = suggested;
    for (const bot of list.querySelectorAll("[data-kind]")) {
      bot.hidden = bot.disabled = !bot.selected && bot.dataset.kind !== "" && unfit.split(" ").includes(bot.dataset.kind);
    }
  }
  lastSuggested = suggested;
}

matchForm.addEventListener("change", fitToGame);
fitToGame();

// On the home page's board, the first click starts the match. Another, on any space, would start a second.
document.getElementById("pick")?.addEventListener("submit", (event) => {
  if (event.target.ariaBusy) return event.preventDefault();
  event.target.ariaBusy = true;
});
