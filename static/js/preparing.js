// A request for a game that is still being compiled has changed nothing. It is sent again once the game is ready.

{
  const POLL_MS = 700;

  async function untilReady(key, show = () => {}) {
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      const answer = fetch("/", { headers: { Preparing: key }, cache: "no-store" });
      const step = await answer.then((response) => response.json()).catch(() => null);
      if (step?.ready) return;
      if (step) show(step);
    }
  }

  async function waitOnPage(card) {
    await untilReady(card.dataset.key, (step) => {
      if (step.total) Object.assign(card.querySelector("progress"), { max: step.total, value: step.done });
      document.getElementById("how-far").textContent = step.how_far;
    });
    const fields = JSON.parse(document.getElementById("sent-fields").textContent);
    if (!fields.length) return location.reload();
    const form = Object.assign(document.createElement("form"), { method: "post" });
    form.append(...fields.map(([name, value]) => Object.assign(document.createElement("input"), { type: "hidden", name, value })));
    card.append(form);
    HTMLFormElement.prototype.submit.call(form); // a field may be named "submit"
  }

  const card = document.getElementById("preparing");
  if (card) waitOnPage(card);

  // Of the requests that one element makes meanwhile, only the newest is sent again.
  const newest = new WeakMap();
  document.addEventListener("htmx:beforeRequest", ({ detail }) => newest.set(detail.elt, detail.xhr));
  document.addEventListener("htmx:responseError", async ({ detail }) => {
    const key = detail.xhr.getResponseHeader("Preparing");
    if (!key) return;
    const { verb, path, elt, formData } = detail.requestConfig;
    await untilReady(key);
    if (!elt.isConnected || newest.get(elt) !== detail.xhr) return;
    document.getElementById("offline").hidden = true;
    htmx.ajax(verb, path, { source: elt, target: detail.target, values: formData });
  });
}
