// Keeps the parts of a page that are marked data-live up to date.

import { SILENT, complain } from "./server.js";

const PAUSE_MILLISECONDS = 1000;

const liveParts = () => [...document.querySelectorAll("[data-live]")];
/** Each part as the server last sent it, by id. */
const shown = new Map(liveParts().map((part) => [part.id, part.outerHTML]));

/** Nothing is replaced under a pointer that is down, since its click would be lost. */
let isPressed = false;
for (const type of ["pointerdown", "pointerup", "pointercancel"]) addEventListener(type, () => (isPressed = type === "pointerdown"));
addEventListener("pointermove", (event) => (isPressed &&= event.buttons > 0));

/**
 * @param {Element} part
 * @param {Element | null} fresh
 */
function replace(part, fresh) {
  if (fresh?.outerHTML === shown.get(part.id)) return;
  if (!fresh || part.getAttribute("data-live") === "reload") {
    location.reload();
    return;
  }
  shown.set(part.id, fresh.outerHTML);
  const focused = part.contains(document.activeElement) && document.activeElement?.getAttribute("href");
  const scrolled = part.querySelector(".scroll")?.scrollLeft;
  part.replaceWith(fresh);
  fresh.querySelector(".scroll")?.scrollTo({ left: scrolled });
  [...fresh.querySelectorAll("a")].find((a) => a.getAttribute("href") === focused)?.focus({ preventScroll: true });
}

/** A failure is shown and tried again, since a server that has stopped may come back. */
async function refresh() {
  const response = await fetch(location.href).catch(() => Promise.reject(new Error(SILENT)));
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  if (response.status >= 500) throw new Error(page.querySelector("main p")?.textContent ?? SILENT);
  if (isPressed) return;
  for (const part of liveParts()) replace(part, page.getElementById(part.id));
}

async function watch() {
  if (liveParts().length === 0) return;
  if (!document.hidden) await refresh().catch(complain);
  setTimeout(watch, PAUSE_MILLISECONDS);
}

setTimeout(watch, PAUSE_MILLISECONDS);
