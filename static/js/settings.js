// An AI's settings. The text box holds each value; its slider moves between the stops, which include the default.

const algorithm = document.getElementById("id_algorithm");

for (const row of document.querySelectorAll(".slider[data-stops]")) {
  const stops = JSON.parse(row.dataset.stops);
  const defaults = JSON.parse(row.dataset.defaults);
  const [slider, box] = row.querySelectorAll("input");
  let lastDefault = defaults[algorithm.value] ?? box.value;

  const follow = () => {
    const gaps = stops.map((stop) => Math.abs(stop - box.value));
    slider.max = stops.length - 1;
    slider.value = Math.max(gaps.indexOf(Math.min(...gaps)), 0);
    slider.ariaValueText = box.value;
    if (box.name === "faith") document.getElementById("no-faith").hidden = parseFloat(box.value) !== 0;
  };
  slider.addEventListener("input", () => {
    box.value = stops[slider.value];
    follow();
  });
  box.addEventListener("input", follow);
  algorithm.addEventListener("change", () => {
    row.hidden = !(algorithm.value in defaults);
    if (row.hidden) return;
    if (box.value === lastDefault) box.value = defaults[algorithm.value]; // a value that was chosen stays
    lastDefault = defaults[algorithm.value];
    follow();
  });
  follow();
}

// Strongest stands for some settings. It sets them, and stays ticked while they hold.
const strongest = document.getElementById("id_strongest");
if (strongest) {
  const wanted = Object.entries(JSON.parse(strongest.dataset.settings)).map(([name, value]) => {
    const field = strongest.form.elements[name];
    return { field, value: String(value), usual: field.value };
  });
  strongest.addEventListener("change", () => {
    const ticked = strongest.checked;
    for (const { field, value, usual } of wanted) {
      field.value = ticked ? value : usual;
      for (const name of ["input", "change"]) field.dispatchEvent(new Event(name));
    }
  });
  strongest.form.addEventListener("input", ({ target }) => {
    if (target !== strongest) strongest.checked = wanted.every(({ field, value }) => field.value === value);
  });
}
