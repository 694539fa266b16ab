// Stepping through a replay, a trial or a losing line, by button or by arrow key.
// Steps that are made while an answer is awaited add up, and the next request goes straight to where they lead.

{
  const KEYS = { ArrowLeft: "back", ArrowRight: "forward" };
  const byId = (id) => document.getElementById(id);
  const moves = () => [...document.querySelectorAll(".side .history li")];
  const shown = () => moves().findIndex((move) => move.ariaCurrent); // −1 before the first move
  let wanted, asking = false;

  function ask() {
    if (wanted === undefined || document.querySelector(".playground.htmx-request, .playground .htmx-request")) return;
    const button = byId(wanted < shown() ? "back" : "forward");
    if (wanted === shown() || !button || button.disabled) return void (wanted = undefined);
    button.value = moves()[wanted]?.querySelector("button")?.value ?? wanted + 1;
    asking = true;
    button.click();
    asking = false;
  }

  function go(index) {
    wanted = Math.max(-1, Math.min(index, moves().length - 1));
    ask();
  }

  function step(way) {
    const from = wanted ?? shown();
    go({ first: -1, back: from - 1, forward: from + 1, end: Infinity }[way]);
  }

  document.addEventListener("keydown", (event) => {
    if (!(event.key in KEYS) || event.altKey || event.target.matches("input, select, .cell > *") || !byId("forward")) return;
    event.preventDefault();
    step(KEYS[event.key]);
  });

  addEventListener("click", (event) => {
    const button = event.target.closest(".stepper button, .side .history button");
    if (!button || asking) return;
    event.preventDefault();
    event.stopPropagation();
    const index = moves().indexOf(button.parentElement);
    setTimeout(() => (index < 0 ? step(button.id) : go(index))); // a button cannot be clicked during its own click
  }, true);

  document.addEventListener("htmx:afterSettle", () => setTimeout(ask));
  document.addEventListener("htmx:afterRequest", ({ detail }) => detail.successful || (wanted = undefined));
}
