for (const time of document.querySelectorAll("time[data-age]")) {
  const hours = Math.max(0, (Date.now() - Date.parse(time.dateTime)) / 3600000);
  const age = new Intl.RelativeTimeFormat("en");
  time.title = time.textContent;
  time.textContent = hours < 1 ? "within the hour" : hours < 48 ? age.format(-Math.floor(hours), "hour") : age.format(-Math.floor(hours / 24), "day");
}
for (const place of document.querySelectorAll("[data-result]")) {
  const url = new URL("result.json", location.href);
  const where = url.protocol === "file:" ? decodeURIComponent(url.pathname) : url.origin + url.pathname;
  place.textContent = /^[\w:/.+-]+$/.test(where) ? where : "'" + where.replaceAll("'", "'\\''") + "'";
}
for (const search of document.querySelectorAll("search")) {
  const items = [...search.closest("section").querySelectorAll("[data-searched]")];
  search.hidden = false;
  search.querySelector("input").addEventListener("input", (event) => {
    const words = event.target.value.toLowerCase().split(/\s+/).filter(Boolean);
    for (const item of items) item.hidden = !words.every((word) => item.textContent.toLowerCase().includes(word));
    search.querySelector("output").value = words.length ? `${items.filter((item) => !item.hidden).length} of ${items.length} match` : "";
  });
}
