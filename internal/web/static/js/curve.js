// The subject's score for its blunder at each depth, with a slider.

import { byId, field, html, svg } from "./dom.js";
import { Graph } from "./graph.js";
import { remember } from "./server.js";

// In pixels.
const [LEFT, RIGHT, TOP, BOTTOM] = [46, 10, 24, 24];
/** The least range of expected score that the graph spans. */
const LEAST_SPAN = 0.1;
const MOST_LABELS = 12;

/**
 * Up is good for the side that blundered, so that its score is seen to fall.
 * @param {FindingData} data
 * @param {import("./graph.js").Plane} plane
 */
function draw({ curve, horizon: last, fooled, black }, { x, width, height }) {
  /** @param {Score} score */
  const worth = (score) => (black ? -score.share : score.share);
  const sorted = curve.flatMap((step) => [step.score, step.bestScore]).sort((a, b) => worth(a) - worth(b));
  const [low, high] = [sorted[0], sorted[sorted.length - 1]];
  /** @param {Score} score */
  const y = (score) => TOP + ((worth(high) - worth(score)) / Math.max(worth(high) - worth(low), LEAST_SPAN)) * (height - TOP - BOTTOM - 8);
  /**
   * @param {string} tone
   * @param {Score[]} scores
   */
  const trace = (tone, scores) => svg("g", { class: tone },
    svg("polyline", { class: "trace", points: scores.map((score, i) => `${x(i)},${y(score)}`).join(" ") }),
    ...scores.map((score, i) => svg("circle", { cx: x(i), cy: y(score), r: 3.5 })));
  const horizon = last > 0 ? Math.min(x(last - 0.5), width) : LEFT;
  const every = Math.ceil(curve.length / MOST_LABELS);
  return [
    svg("rect", { class: "beyond", x: horizon, width: width - horizon, height: height - BOTTOM }),
    svg("text", { x: width - 4, y: 13, "text-anchor": "end" }, fooled ? "beyond the horizon" : last < curve.length ? "sees the blunder" : ""),
    ...(y(low) - y(high) > TOP ? [low, high] : [high]).flatMap((score) => [
      svg("line", { class: "level", x1: LEFT, x2: width, y1: y(score), y2: y(score) }),
      svg("text", { y: y(score) + 4 }, score.text),
    ]),
    svg("text", { y: height - 6 }, "depth"),
    ...curve.map((_, i) => svg("text", { x: x(i), y: height - 6, "text-anchor": "middle" }, i % every ? "" : String(i + 1))),
    trace("second", curve.map((step) => step.bestScore)),
    trace("bad", curve.map((step) => step.score)),
  ];
}

/**
 * @param {FindingData} data
 * @param {(move: string) => void} prefer is told the best move at the chosen depth
 */
export function showCurve(data, prefer) {
  const blunder = data.real.frames[1];
  let hasMoved = false;
  const slider = field("depth");
  const layout = { last: data.curve.length - 1, left: LEFT, right: RIGHT, top: TOP - 6, bottom: BOTTOM };
  const graph = new Graph(byId("graph"), layout, (plane) => draw(data, plane), (i) => go(i + 1));

  /** @param {number} depth */
  function go(depth) {
    const { score, best, bestScore, sees, note, caveat } = data.curve[depth - 1];
    const opinion = best.uci === blunder.uci ? "and puts it first." : `and prefers ${best.san} at ${bestScore.text}.`;
    const own = html("b", {}, score.text);
    const verdict = caveat
      ? [` it prefers ${best.san}, at ${bestScore.text}. Searched alone, ${blunder.san} scores `, own, ". ", html("small", {}, caveat), " "]
      : [` it scores ${blunder.san} at `, own, `, ${opinion} `];
    slider.value = String(depth);
    graph.point(depth - 1);
    byId("at-depth").replaceChildren(html("b", {}, `At depth ${depth}`), ...verdict,
      note || html("b", { class: "bad" }, sees && !(data.fooled && depth < data.horizon) ? "It sees the blunder." : ""));
    prefer(best.uci);
    if (depth !== data.depth || hasMoved) remember({ depth });
    hasMoved = true;
  }

  slider.style.marginLeft = `${LEFT - 8}px`;
  slider.addEventListener("input", () => go(slider.valueAsNumber));
  go(data.depth);
}
