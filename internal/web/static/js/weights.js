// Shows weights as soon as they are chosen, and waits for their standard errors.

import { byId, field, onClick } from "./dom.js";
import { Latest, ask, complain } from "./server.js";

const FOCUS = "focused list";
const SETTLE_MILLISECONDS = 300;
let timer = 0;
const request = new Latest();
const choice = /** @type {HTMLFormElement} */ (byId("choice"));

/** The server goes on if the reader leaves, and asking again joins its work. */
async function estimate() {
  const trigger = field("estimate");
  const label = trigger.textContent;
  trigger.disabled = true;
  trigger.textContent = "Computing…";
  await ask("errors", { weights: trigger.value }, request.start()).then(() => location.reload(), complain);
  trigger.disabled = false;
  trigger.textContent = label;
}

// The arrow keys change a list at each step, so this waits for the last, and the next page gives the focus back.
choice.addEventListener("change", () => {
  clearTimeout(timer);
  timer = setTimeout(() => {
    sessionStorage.setItem(FOCUS, document.activeElement?.getAttribute("name") ?? "");
    choice.submit();
  }, SETTLE_MILLISECONDS);
});
[...choice.querySelectorAll("select")].find((list) => list.name === sessionStorage.getItem(FOCUS))?.focus();
sessionStorage.removeItem(FOCUS);
// Back may bring this page from the browser's memory, with the choice that left it and without news of the fit.
addEventListener("pageshow", (event) => event.persisted && location.reload());
if (document.getElementById("estimate")) onClick("estimate", estimate);
if (document.querySelector("#estimate[data-running]")) estimate();
