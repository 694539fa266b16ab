// Fit the form to the chosen game: its number of seats, the bots that can play it, and a worthy one of them.

const matchForm = document.getElementById("match-form");
const botLists = [...matchForm.querySelectorAll("select:has([data-kind])")];
const chosenGame = () => matchForm.elements.game.selectedOptions[0].dataset;
const chosenByHand = new Set(botLists.filter((list) => list.value !== chosenGame().suggested));

function fitToGame() {
  const { players, suggested, unfit } = chosenGame();
  for (const part of matchForm.querySelectorAll("[data-needs]")) {
    part.hidden = part.disabled = Number(part.dataset.needs) > Number(players);
    if (part.hidden && part.selected) part.parentElement.value = "";
  }
  for (const list of botLists) {
    for (const bot of list.querySelectorAll("[data-kind]")) {
      bot.hidden = bot.disabled = bot.dataset.kind !== "" && unfit.split(" ").includes(bot.dataset.kind);
    }
    if (!chosenByHand.has(list) || list.selectedOptions[0]?.disabled) list.value = suggested;
  }
}

matchForm.addEventListener("change", ({ target }) => (target.name === "game" ? fitToGame() : chosenByHand.add(target)));
fitToGame();
