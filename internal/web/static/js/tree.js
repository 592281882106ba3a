// Replays the search of a toy tree on the server's drawing of its outcome.

import { byId, field, pageData } from "./dom.js";
import { onSteps } from "./keys.js";
import { link, remember } from "./server.js";

/** How far the drawing may grow to fit, or shrink and still be read. */
const [LARGEST, SMALLEST] = [1.5, 0.85];
const PADDING = 6;

const data = /** @type {{steps: TreeStep[], root: TreeNode, step: number, prunes: boolean}} */ (pageData());
const drawing = /** @type {SVGSVGElement} */ (byId("drawing").querySelector("svg"));
const shapes = [...drawing.querySelectorAll("[data-node]")].map((element) => {
  const label = element.querySelector("text");
  return { element, label, text: label?.textContent ?? "", name: element.getAttribute("data-node") ?? "", settled: Number(element.getAttribute("data-step")) };
});
let current = data.step;

// The drawing is of the outcome: it has room for α and β only over nodes that are entered, and wider boxes for bounds.
// Until the search comes to a node, it is drawn like any other.
const outlines = [...drawing.querySelectorAll("g[data-node]")].map((node) => {
  const [box, edge] = [node.querySelector("rect"), drawing.querySelector(`line[data-node="${node.getAttribute("data-node")}"]`)];
  const height = Number(box?.getAttribute("height"));
  const top = /** @type {SVGGElement} */ (node).transform.baseVal[0].matrix.f - height / 2;
  return { node, box, edge, height, top, width: Number(box?.getAttribute("width")), end: edge?.getAttribute("y2") ?? "" };
});

/**
 * @param {TreeNode} node
 * @returns {string[]}
 */
function leavesOf(node) {
  return node.children.length > 0 ? node.children.flatMap(leavesOf) : [node.name];
}

const leaves = new Set(leavesOf(data.root));

/** @param {number} count of the steps that have been taken */
function go(count) {
  const latest = new Map(data.steps.slice(0, count).map((step) => [step.node, step]));
  const step = data.steps[count - 1];
  current = count;
  for (const { element, label, text, name, settled } of shapes) {
    const own = latest.get(name);
    const isSettled = count >= settled;
    element.classList.toggle("unseen-yet", !own && !isSettled);
    element.classList.toggle("pruned", isSettled && (!own || own.event === "prune"));
    element.classList.toggle("current", name === step?.node && count < data.steps.length);
    if (label) label.textContent = isSettled || leaves.has(name) ? text : String(own?.value ?? "");
  }
  for (const { node, box, edge, height, top, width, end } of outlines) {
    const isPlain = node.classList.contains("unseen-yet") && !leaves.has(node.getAttribute("data-node") ?? "");
    box?.setAttribute("width", String(isPlain ? height : width));
    box?.setAttribute("x", String(-(isPlain ? height : width) / 2));
    edge?.setAttribute("y2", isPlain ? String(top) : end);
  }
  drawing.classList.toggle("done", count === data.steps.length);
  field("slider").value = String(count);
  byId("step").textContent = step ? `${step.node === "root" ? "Root" : `Node ${step.node}`}: ${step.text}` : "Press → to begin";
  const bounds = step && data.prunes ? `α = ${step.alpha ?? "−∞"}, β = ${step.beta ?? "∞"} · ` : "";
  byId("window").textContent = step ? `${bounds}step ${count} of ${data.steps.length}` : "";
  follow();
  remember({ step: count === data.steps.length ? "" : count });
}

/** Scrolls a tree that is larger than the screen to the node of the current step. */
function follow() {
  const frame = byId("drawing").getBoundingClientRect();
  const node = drawing.querySelector(`g[data-node="${data.steps[current - 1]?.node ?? "root"}"]`)?.getBoundingClientRect() ?? frame;
  const offset = node.x + node.width / 2 - (frame.x + frame.width / 2);
  if (Math.abs(offset) > frame.width / 3) byId("drawing").scrollLeft += offset;
  const drop = node.y + node.height / 2 - (frame.y + frame.height / 2);
  if (Math.abs(drop) > frame.height / 2 - node.height) byId("drawing").scrollTop += drop;
}

function fit() {
  const width = drawing.width.baseVal.value;
  const room = (parseFloat(getComputedStyle(byId("drawing")).maxHeight) - PADDING) / drawing.height.baseVal.value;
  byId("fitting").hidden = width * SMALLEST <= byId("drawing").clientWidth && room >= SMALLEST;
  drawing.style.width = `clamp(${field("whole").checked ? 0 : width * SMALLEST}px, 100%, ${width * Math.min(LARGEST, room)}px)`;
  follow();
}

/**
 * Writes the tree with one node a place to the left, or from first to last. The tree itself
 * must stay as it is drawn, since Back may bring this page from the browser's memory.
 * @param {TreeNode} node
 * @param {string} moved its name
 * @returns {string}
 */
function format({ children, value }, moved) {
  const at = children.findIndex((child) => child.name === moved);
  const order = at < 0 ? children : children.toSpliced(at, 1).toSpliced(at > 0 ? at - 1 : children.length, 0, children[at]);
  return order.length > 0 ? `[${order.map((child) => format(child, moved)).join(",")}]` : String(value);
}

/** @param {string} name of the node to search sooner */
function promote(name) {
  const asked = new URLSearchParams(location.search);
  location.assign(link("/tree", { tree: format(data.root, name), algo: asked.get("algo") ?? "", first: asked.get("first") ?? "" }));
}

for (const { element, label, name } of shapes) {
  if (!label || name === "root") continue;
  element.setAttribute("role", "button");
  element.setAttribute("tabindex", "0");
  element.setAttribute("aria-label", `Search node ${name} sooner`);
  element.addEventListener("click", () => promote(name));
  element.addEventListener("keydown", (event) => event instanceof KeyboardEvent && event.key === "Enter" && promote(name));
}
new ResizeObserver(() => requestAnimationFrame(fit)).observe(byId("drawing"));
addEventListener("resize", fit);
byId("whole").addEventListener("change", fit);
drawing.setAttribute("role", "group");
byId("slider").addEventListener("input", () => go(field("slider").valueAsNumber));
onSteps(() => current, () => data.steps.length, go);
go(current);
fit();
