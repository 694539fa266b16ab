// Error messages. The first is scrolled into view and takes the focus, and a request that fails says why.

{
  const ERRORS = ["main .field-error", "main .notice.error"];
  const failure = document.getElementById("offline"), NO_ANSWER = failure.textContent;
  const errors = () => ERRORS.flatMap((kind) => [...document.querySelectorAll(kind)]).filter((each) => !each.closest("[hidden]"));

  function show(message, { focus = true } = {}) {
    if (!message) return;
    message.closest("details")?.setAttribute("open", "");
    message.tabIndex = -1;
    if (focus) message.focus({ preventScroll: true });
    message.scrollIntoView({ block: "nearest" });
  }

  // After Back, which may end in a reload, a notice marked data-on-return is shown too.
  addEventListener("pageshow", () => setTimeout(() => {
    const returned = performance.getEntriesByType("navigation").some(({ type }) => type !== "navigate");
    show(errors()[0] ?? (returned && document.querySelector("[data-on-return]")));
  }));
  document.addEventListener("show-error", () => show(errors()[0]));

  // A poll that brings the same message again must not take the focus, and nor must a preview of what is being typed.
  let known = [];
  document.addEventListener("htmx:beforeSwap", () => (known = errors().map((each) => each.textContent)));
  document.addEventListener("htmx:afterSettle", ({ detail }) => {
    const sent = detail.requestConfig?.triggeringEvent?.type === "submit";
    const typing = !sent && document.activeElement.matches("input, select, textarea");
    show(errors().find((each) => !known.includes(each.textContent) || (sent && detail.elt.contains(each))), { focus: !typing });
  });

  // An error page gives its cause, which stays until something that the visitor asks for has worked.
  let explained = false;
  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (detail.successful) {
      if (!explained || detail.requestConfig.verb === "post" || detail.requestConfig.triggeringEvent?.isTrusted) failure.hidden = true;
      return;
    }
    if (detail.xhr.status && detail.xhr.status < 400) return;
    const cause = new DOMParser().parseFromString(detail.xhr.responseText, "text/html").getElementById("cause");
    const isNew = failure.hidden;
    failure.replaceChildren(...(cause?.childNodes ?? [NO_ANSWER]));
    [failure.hidden, explained] = [false, Boolean(cause)];
    if (isNew && explained) show(failure);
  });
}
