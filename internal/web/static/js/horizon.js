// The gallery's ticks, which stay from page to page for as long as the tab is open.

import { byId, html, onClick } from "./dom.js";

const KEY = "ticks";
const boxes = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(".gallery [name=pick]")]);
const hidden = byId("choice").appendChild(html("div", { hidden: "" }));

/** @returns {string[]} */
function ticks() {
  return JSON.parse(sessionStorage.getItem(KEY) ?? "[]");
}

/** @param {string[]} ids */
function keep(ids) {
  sessionStorage.setItem(KEY, JSON.stringify(ids));
  for (const box of boxes) box.checked = ids.includes(box.value);
  byId("ticked").textContent = ids.length > 0 ? `The ${ids.length} ticked:` : "All that fit, or those you tick:";
  byId("untick").hidden = ids.length === 0;
}

for (const box of boxes) {
  box.addEventListener("change", () => keep(box.checked ? [...ticks(), box.value] : ticks().filter((id) => id !== box.value)));
}
// The ticks go with a drill or a download, and not with the filter.
byId("choice").addEventListener("submit", (event) => {
  const picks = event.submitter?.hasAttribute("formaction") ? ticks().join(",") : "";
  hidden.replaceChildren(...(picks ? [html("input", { type: "hidden", name: "pick", value: picks })] : []));
});
onClick("untick", () => keep([]));
addEventListener("pageshow", () => keep(ticks()));
