// What was typed is never lost: not to a swap, a page that reloads itself, Back, or leaving without saving.

{
  const TEXT = "textarea, input:not([type=hidden], [type=checkbox], [type=radio], [type=range], [type=file])";
  const controls = (within = document) => [...within.querySelectorAll("input, select, textarea")];
  const isToggle = (control) => control.matches("[type=checkbox], [type=radio]");
  const keyOf = (control) => control.id || [[...document.forms].indexOf(control.form), control.name, isToggle(control) && control.value].join();
  const posted = "posted" in document.body.dataset; // such a page holds what was sent, which loading it afresh would lose
  const returned = performance.getEntriesByType("navigation")[0]?.type === "back_forward";

  function isChanged(control) {
    if (!control.name || control.disabled) return false;
    if (isToggle(control)) return control.checked !== control.defaultChecked;
    if (!control.options) return control.value !== control.defaultValue;
    return control.selectedIndex !== Math.max([...control.options].findIndex((each) => each.defaultSelected), 0);
  }

  // A box that holds something which the request did not carry stays as it is, with its caret.
  document.addEventListener("htmx:beforeSwap", ({ detail }) => {
    const { formData } = detail.requestConfig;
    for (const box of controls(detail.target).filter((each) => each.id && each.matches(TEXT) && isChanged(each))) {
      if (formData.get(box.name) !== box.value) detail.serverResponse = detail.serverResponse.replace(` id="${box.id}"`, "$& hx-preserve");
    }
  });

  // A form with a Save button warns of changes that would be left behind. A link with data-saves saves them instead.
  let leavingBy;
  const isUnsaved = (form) => controls(form).some(isChanged) || "unsaved" in form.dataset || (posted && form.querySelector("[role=alert]"));
  const unsaved = () => [...document.forms].filter((form) => form.querySelector("button[value=save]") && isUnsaved(form));

  addEventListener("submit", (event) => event.defaultPrevented || (leavingBy = event.target));
  addEventListener("beforeunload", (event) => {
    if (!reloading && unsaved().some((form) => form !== leavingBy)) event.preventDefault();
    leavingBy = undefined;
  });
  document.addEventListener("click", (event) => {
    const button = document.getElementById(event.target.closest("a[data-saves]")?.dataset.saves);
    if (!unsaved().includes(button?.form)) return;
    event.preventDefault();
    button.click();
  });

  // Back, and a page whose work has ended, load it afresh. Changed controls, and hidden ones marked data-draft, are
  // carried over, and then tell the page's scripts that they have changed.
  const place = () => `typed ${location.pathname}${location.search}`;
  let reloading = false;

  function reload() {
    reloading = true;
    if (posted) location.replace(location.href.split("#")[0]); // without sending it again
    else location.reload();
  }

  addEventListener("pagehide", () => {
    const kept = controls().filter((each) => each.matches("[data-draft]") || (isChanged(each) && !each.matches("[type=file], [autocomplete=one-time-code]")));
    const values = Object.fromEntries(kept.map((each) => [keyOf(each), isToggle(each) ? each.checked : each.value]));
    if (kept.length) sessionStorage.setItem(place(), JSON.stringify({ values, reloading, focus: document.activeElement.id }));
  });

  // A search, or a choice of what to show, led away from this page; so after Back it must say what this page shows.
  const choosesThePage = (control) => control.form?.method === "get" && !isToggle(control) && isChanged(control);

  function putBack(control) {
    if (control.options) for (const option of control.options) option.selected = option.defaultSelected;
    else control.value = control.defaultValue;
  }

  function carryOver() {
    const before = JSON.parse(sessionStorage.getItem(place())), values = before && (returned || before.reloading) ? before.values : {};
    sessionStorage.removeItem(place());
    const carried = controls().filter((each) => !each.disabled && keyOf(each) in values);
    for (const control of carried) control[isToggle(control) ? "checked" : "value"] = values[keyOf(control)];
    if (returned) controls().filter(choosesThePage).forEach(putBack);
    for (const control of controls().filter((each) => isChanged(each) || (each.matches("[data-draft]") && carried.includes(each)))) {
      for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
    }
    if (before?.reloading) document.getElementById(before.focus)?.focus();
  }

  addEventListener("pageshow", ({ persisted }) => {
    const stale = posted ? (persisted || returned) && document.querySelector("[data-fresh]") : persisted;
    if (stale) reload();
    else setTimeout(carryOver);
  });
  document.addEventListener("htmx:beforeOnLoad", (event) => {
    if (!event.detail.xhr.getResponseHeader("HX-Refresh")) return;
    event.preventDefault();
    if (!reloading) reload();
  });
}
