// The playground's clock, its news from other screens, its automatic moves, and its guard against double clicks.
// The server decides everything. This only asks it at the right moments.

{
  const POLL_MS = 700, RETRY_MS = 2000, AUTOMATIC_MS = 1200, SAME_GESTURE_MS = 700, LOW_SECONDS = 10, TITLE = document.title;
  const byId = (id) => document.getElementById(id);
  const table = () => byId("table").dataset;
  let busy = false, waitingClick, firstClickStep, deadline, automatic, notBefore = 0, stopping = false, stoppedAt = -Infinity;

  function refresh() {
    if (busy || performance.now() < notBefore) return;
    htmx.ajax("GET", table().address + table().view, { source: "#table", target: "#table" }).catch(() => {});
  }

  function tick() {
    if ("thinking" in table()) refresh();
    if (deadline === undefined) return;
    const left = (deadline - performance.now()) / 1000;
    const face = document.querySelector(".clock"), shown = Math.max(Math.ceil(left), 0);
    face.textContent = `${Math.floor(shown / 60)}:${String(shown % 60).padStart(2, "0")}`;
    face.classList.toggle("low", left < Math.min(LOW_SECONDS, table().left / 3));
    if (left < -0.3) refresh();
  }

  async function askForNews() {
    const response = await fetch(`${table().address}news/`).catch(() => null);
    const news = response?.ok ? await response.json() : undefined;
    if (news?.version === null) location.assign(new URL("..", new URL(table().address, location)));
    else if (news?.version > Number(table().version)) refresh();
  }

  async function listen() {
    if ("listening" in table()) await askForNews();
    setTimeout(listen, POLL_MS);
  }

  // A stop outlives the request that is under way, and so holds the move after it.
  function stop() {
    clearTimeout(automatic);
    stopping = busy;
    if (!busy) byId("stop")?.form.requestSubmit();
  }

  function drawn() {
    deadline = "left" in table() ? performance.now() + 1000 * table().left : undefined;
    document.title = "listening" in table() && "toMove" in table() ? `Your move · ${TITLE}` : TITLE;
    clearTimeout(automatic);
    const click = waitingClick;
    waitingClick = undefined;
    if (stopping) stop();
    else if (click?.step === table().step && byId(click.id)) byId(click.id).click();
    else if (byId("automatic")) automatic = setTimeout(() => byId("automatic")?.requestSubmit(), AUTOMATIC_MS);
    tick();
  }

  document.addEventListener("htmx:beforeRequest", () => {
    busy = true;
    byId("table").ariaBusy = true;
  });
  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (detail.successful) return;
    [busy, byId("table").ariaBusy, notBefore] = [false, null, performance.now() + RETRY_MS];
  });
  document.addEventListener("htmx:afterSettle", () => {
    busy = false;
    byId("announcer").textContent = [...document.querySelectorAll("[data-said]")].map((each) => each.textContent).join(" ");
    drawn();
  });

  // The second half of a double click counts only in the position that the first half saw. A click made while a
  // request is under way waits for it, on the same condition.
  document.addEventListener("click", (event) => {
    const button = event.target.closest("#table :is(button, #one-click)");
    if (event.detail <= 1) firstClickStep = table().step;
    if (!button?.form?.matches("[hx-post], [hx-get]")) return;
    if (button.id === "stop") stop();
    else if (event.detail > 1 && firstClickStep !== table().step) waitingClick = undefined;
    else if (event.detail && button.form.id === "accept" && event.timeStamp - stoppedAt < SAME_GESTURE_MS) stop();
    else if (busy) waitingClick = { id: button.id, step: table().step };
    else return;
    event.preventDefault();
    event.stopPropagation();
  }, true);

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape" && byId("stop")) stop();
    if (event.key === "Enter" && event.repeat) event.preventDefault();
  });

  // Reaching for anything interrupts a run, before the click has even finished. Accept then takes the place of Stop,
  // and must not get the rest of the gesture.
  document.addEventListener("pointerdown", ({ target, timeStamp }) => {
    if (!byId("stop") || !target.closest("#table :is(button, input)")) return;
    stoppedAt = timeStamp;
    stop();
  });

  document.addEventListener("click", async ({ target }) => {
    if (!target.closest("#copy")) return;
    byId("link").select();
    await navigator.clipboard?.writeText(byId("link").value).then(() => (byId("copy").lastElementChild.textContent = "Copied"), () => {});
  });

  document.addEventListener("visibilitychange", () => document.hidden || askForNews());
  setInterval(tick, 200);
  drawn();
  listen();
}
