// Show as many players in each set as its game has.

const games = [...document.getElementById("games").options];

for (const set of document.querySelectorAll(".set")) {
  const box = set.querySelector("[name$=-game]");
  const fitToGame = () => {
    const game = games.find((option) => option.value.toLowerCase() === box.value.trim().toLowerCase());
    for (const field of set.querySelectorAll("[data-needs]")) {
      field.hidden = Number(field.dataset.needs) > Number(game?.dataset.players ?? 2);
    }
  };
  box.addEventListener("input", fitToGame);
  fitToGame();
}
