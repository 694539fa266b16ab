// Sending a form: a button works once while its answer is awaited, and Enter presses the button beside its box.

{
  const PATIENCE_MS = 4000; // the answer may be a download, which leaves the page as it is

  // A disabled button would not send its own name, so it is only marked as such.
  addEventListener("submit", (event) => {
    const button = event.submitter;
    if (event.defaultPrevented || !button || (button.formMethod || event.target.getAttribute("method")) !== "post") return;
    if (button.ariaDisabled) return event.preventDefault();
    button.ariaDisabled = true;
    setTimeout(() => (button.ariaDisabled = null), PATIENCE_MS);
  });

  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || event.defaultPrevented || !event.target.matches("input")) return;
    const button = event.target.closest(".inline, .form-row")?.querySelector("button:not([type=button])");
    if (!button) return;
    event.preventDefault();
    if (button.disabled) document.dispatchEvent(new Event("show-error"));
    else if (!event.repeat) button.click();
  });
}
