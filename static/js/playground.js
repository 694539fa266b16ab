// The playground's clock, its news from other screens, its automatic moves, and the clicks that wait their turn.
// The server decides everything. This only asks it at the right moments.

{
  const POLL_MS = 700, RETRY_MS = 2000, AUTOMATIC_MS = 1200, LOW_SECONDS = 10, TITLE = document.title;
  const FINGER_PIXELS = 30, MOUSE_PIXELS = 24;
  const byId = (id) => document.getElementById(id);
  const table = () => byId("table").dataset;
  const is = (state) => byId("table").classList.contains(state); // see frames.js
  const waitingClicks = [];
  let busy = false, firstClickStep, deadline, automatic, notBefore = 0, stopping = false, interrupting = false;

  function refresh() {
    if (busy || is("replaying") || performance.now() < notBefore) return;
    const headers = document.hidden ? { "Page-Hidden": "true" } : {};
    htmx.ajax("GET", table().address + table().view, { source: "#table", target: "#table", headers }).catch(() => {});
  }

  function tick() {
    if ("thinking" in table() || ("startUnseen" in table() && !document.hidden)) refresh();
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
    if (news?.version === null) location.assign(table().ifCancelled);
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
    if (!busy) document.querySelector("#stop:enabled")?.form.requestSubmit();
  }

  function entitle() {
    const news = document.hidden || ("listening" in table() && table().news === "Your move") ? table().news : "";
    document.title = news ? `${news} · ${TITLE}` : TITLE;
  }

  // The second half of a double click counts only in the position that the first half met. So does a click off the
  // board, such as on Resign. A click on the board counts if its space is still on offer.
  function counts({ second, onBoard, step }) {
    if (second ? firstClickStep !== table().step : !onBoard && step !== table().step) return false;
    firstClickStep = table().step;
    return true;
  }

  function drawn() {
    deadline = "left" in table() ? performance.now() + 1000 * table().left : undefined;
    entitle();
    if ("stranded" in table()) notBefore = performance.now() + RETRY_MS; // no answer is near
    if (stopping) stop();
    if (is("telling")) waitingClicks.length = 0; // they were made before the viewer could know
    while (waitingClicks.length && !busy && !("thinking" in table())) {
      const click = waitingClicks.shift();
      if (byId(click.id)?.matches("button, input") && counts(click)) byId(click.id).click();
    }
    awaitProposal();
    tick();
  }

  function awaitProposal() {
    clearTimeout(automatic);
    if (busy || stopping || is("replaying") || !byId("automatic") || "startUnseen" in table()) return;
    automatic = setTimeout(() => byId("automatic")?.requestSubmit(), AUTOMATIC_MS);
  }

  document.addEventListener("frames-shown", awaitProposal);

  // On a space that is too small to hit safely, a tap only selects.
  document.addEventListener("htmx:configRequest", ({ detail }) => {
    const box = detail.triggeringEvent?.submitter?.getBoundingClientRect();
    const smallest = matchMedia("(pointer: coarse)").matches ? FINGER_PIXELS : MOUSE_PIXELS;
    if (box && Math.max(box.width, box.height) < smallest) detail.formData.set("small", "yes");
  });

  // A part of the table, such as what an AI has learned, may fetch itself. That holds nothing up.
  function onTable(name, handle) {
    document.addEventListener(name, ({ detail }) => detail.target.id === "table" && handle(detail));
  }

  onTable("htmx:beforeRequest", () => {
    busy = true;
    byId("table").ariaBusy = true;
  });
  onTable("htmx:afterRequest", ({ successful }) => {
    if (successful) return;
    waitingClicks.length = 0;
    [busy, byId("table").ariaBusy, notBefore] = [false, null, performance.now() + RETRY_MS];
  });
  // On a phone, an offer or a notice would arrive below the board, out of sight.
  const notices = () => [...document.querySelectorAll(".now .notice")];
  let known = [];
  onTable("htmx:beforeSwap", () => (known = notices().map((each) => each.textContent)));
  onTable("htmx:afterSettle", () => {
    busy = false;
    notices().find((each) => !known.includes(each.textContent))?.scrollIntoView({ block: "nearest" });
    byId("announcer").textContent = [...document.querySelectorAll("[data-said]")].map((each) => each.textContent).join(" ");
    drawn();
  });

  // Clicks that are made while a request is under way wait for it, in order.
  document.addEventListener("click", (event) => {
    const button = event.target.closest("#table :is(button, #one-click)");
    if (!button?.form?.matches("[hx-post], [hx-get]")) return;
    const click = { id: button.id, second: event.detail > 1, onBoard: Boolean(button.closest("#pick")), step: table().step };
    if (button.id === "stop") stop();
    else if (event.detail && button.form.id === "accept" && interrupting) stop();
    else if (busy) waitingClicks.push(click);
    else if (!(is("telling") && button.matches("#pick *, #accept-move")) && counts(click)) return;
    event.preventDefault();
    event.stopPropagation();
  }, true);

  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") stop();
    if (event.key === "Enter" && event.repeat) event.preventDefault();
  });

  // Reaching for anything interrupts a run, before the click has even finished. That click must not then play the
  // proposal that it was meant to hold back.
  document.addEventListener("pointerdown", ({ target }) => {
    interrupting = Boolean(byId("automatic") && target.closest("#table :is(button, input)"));
    if (interrupting) stop();
  });

  document.addEventListener("click", async ({ target }) => {
    if (!target.closest("#copy")) return;
    byId("link").select();
    await navigator.clipboard?.writeText(byId("link").value).then(() => (byId("copy").lastElementChild.textContent = "Copied"), () => {});
  });

  document.addEventListener("visibilitychange", () => {
    entitle();
    if (!document.hidden) askForNews();
  });
  setInterval(tick, 200);
  drawn();
  listen();
}
