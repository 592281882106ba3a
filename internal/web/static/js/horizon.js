// The gallery's ticks, which stay from page to page for as long as the tab is open.
// They belong to the filter under which they were made, so that they never stand in for another.

import { byId, html, onClick } from "./dom.js";

const UNFILTERING = ["pick", "sort", "reverse"];
const choice = /** @type {HTMLFormElement} */ (byId("choice"));
const boxes = /** @type {HTMLInputElement[]} */ ([...document.querySelectorAll(".gallery [name=pick]")]);
const hidden = choice.appendChild(html("div", { hidden: "" }));

/** Names the filter as the form has it now. */
function filter() {
  const fields = [...new FormData(choice)].filter(([name, value]) => value !== "" && !UNFILTERING.includes(name));
  return `ticks ${JSON.stringify(fields)}`;
}

/** The filter of the findings that are shown. Back may have filled the form in otherwise. */
choice.reset();
const shown = filter();

/** @returns {string[]} */
function ticks() {
  return JSON.parse(sessionStorage.getItem(shown) ?? "[]");
}

/** @param {string[]} ids */
function keep(ids) {
  sessionStorage.setItem(shown, JSON.stringify(ids));
  for (const box of boxes) box.checked = ids.includes(box.value);
  const label = ids.length > 0 ? `The ${ids.length} ticked:` : "All that fit, or those you tick:";
  byId("ticked").textContent = filter() === shown ? label : "All that fit the new filter:";
  byId("untick").hidden = ids.length === 0;
}

for (const box of boxes) {
  box.addEventListener("change", () => keep(box.checked ? [...ticks(), box.value] : ticks().filter((id) => id !== box.value)));
}
// The ticks go with a drill or a download, and not with the filter.
choice.addEventListener("input", () => keep(ticks()));
choice.addEventListener("submit", (event) => {
  const picks = event.submitter?.hasAttribute("formaction") && filter() === shown ? ticks().join(",") : "";
  hidden.replaceChildren(...(picks ? [html("input", { type: "hidden", name: "pick", value: picks })] : []));
});
onClick("untick", () => keep([]));
addEventListener("pageshow", () => keep(ticks()));
