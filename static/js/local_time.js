// Moments are shown and typed in the viewer's own time zone. Without this script, they are in UTC.

{
  const MINUTE_MS = 60_000;
  const STYLE = { day: "numeric", month: "short", year: "numeric", hour: "numeric", minute: "2-digit", timeZoneName: "short" };

  for (const time of document.querySelectorAll("time[data-local]")) {
    time.textContent = new Date(time.dateTime).toLocaleString(undefined, STYLE);
  }
  for (const name of document.querySelectorAll("[data-zone]")) {
    name.textContent = `your time zone, ${Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ")}`;
  }

  // The offset is that of the day which is typed, since the clocks may change before then.
  for (const box of document.querySelectorAll("input[data-local]")) {
    const offset = box.form.elements.utc_offset;
    const moment = new Date(Date.parse(`${box.defaultValue}Z`) - offset.value * MINUTE_MS);
    if (!isNaN(moment)) box.defaultValue = new Date(moment - moment.getTimezoneOffset() * MINUTE_MS).toISOString().slice(0, 16);
    box.form.addEventListener("formdata", ({ formData }) => formData.set(offset.name, -new Date(box.value).getTimezoneOffset() || 0));
  }
}
