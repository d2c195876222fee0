// The map of the questions: answerability across, granularity up.

import { select, setComparing } from "fivews/actions.js";
import { byId, html, redraw, svg } from "fivews/dom.js";
import { axis, spreadOut } from "fivews/geometry.js";
import { isLive } from "fivews/settings.js";
import { onChange, state, update } from "fivews/state.js";
import { signed } from "fivews/trace.js";

const [WIDTH, HEIGHT] = [340, 372];
const BOX = { left: 38, right: 339, top: 1, bottom: 334 };
const CORNER_BAND = 33; // kept free of points, for the corners' names
const FIELD = { ...BOX, top: BOX.top + CORNER_BAND, bottom: BOX.bottom - CORNER_BAND };
const INSET = 18;
const RADII = { suggested: 11, own: 12.5, baseline: 11.5, rejected: 4.5 };
const GROUP_NAMES = { suggested: "Question", own: "Your question", baseline: "Baseline question" };

const scores = ({ answerability, granularity }) =>
  `Answerability ${signed(answerability)}, granularity ${signed(granularity)}`;

/** Names a point under the plot and rings it; with none, goes back to naming the selected question. */
export function lightPoint(entry) {
  for (const point of byId("plot").querySelectorAll("[data-question]")) {
    point.classList.toggle("lit", point.dataset.question === String(entry?.index));
  }
  const { question } = entry ?? state.reading.selectedEntry ?? {};
  const detail = question?.reason ? `Rejected. ${question.reason}.` : question && scores(question);
  redraw(
    byId("point-name"),
    question ? [html("b", {}, question.question), detail] : "Each point is a question. Point at one to see which.",
  );
}

function frame(across, up) {
  const { left, right, top, bottom } = BOX;
  const [zeroX, zeroY] = [across.at(0), up.at(0)];
  const text = (name, x, y, anchor, content, more) =>
    svg("text", { class: name, x, y, "text-anchor": anchor, ...more }, content);
  const corner = (name, x, y, anchor, [breadth, answered]) =>
    text(name, x, y, anchor, [`${breadth}, `, svg("tspan", { x, dy: 13 }, answered)]);
  const tick = (value) => signed(value, Number.isInteger(value) ? 0 : 1);
  return svg(
    "g",
    { "aria-hidden": "true" },
    svg("rect", { class: "goal", x: zeroX, y: top, width: right - zeroX, height: zeroY - top }),
    svg("rect", { class: "frame", x: left, y: top, width: right - left, height: bottom - top }),
    svg("line", { class: "zero", x1: zeroX, x2: zeroX, y1: top, y2: bottom }),
    svg("line", { class: "zero", x1: left, x2: right, y1: zeroY, y2: zeroY }),
    across.ticks.map((value) => text("tick", across.at(value), bottom + 15, "middle", tick(value))),
    up.ticks.map((value) => text("tick", left - 6, up.at(value) + 4, "end", tick(value))),
    corner("corner", left + 6, top + 15, "start", ["broad", "unanswered"]),
    corner("corner best", right - 6, top + 15, "end", ["broad", "well answered"]),
    corner("corner", left + 6, bottom - 20, "start", ["narrow", "unanswered"]),
    corner("corner", right - 6, bottom - 20, "end", ["narrow", "well answered"]),
    text("axis", (left + right) / 2, HEIGHT - 5, "middle", "Answerability →"),
    text("axis", -(top + bottom) / 2, 11, "middle", "Granularity →", { transform: "rotate(-90)" }),
  );
}

/** A point that had to move aside keeps a thread to its true place. */
const thread = ({ x, y, trueX, trueY }) =>
  (x !== trueX || y !== trueY) && svg("line", { class: "thread", x1: x, y1: y, x2: trueX, y2: trueY });

function shape(group) {
  const r = RADII[group];
  if (group === "own") return svg("polygon", { class: "shape", points: `0,${-r} ${r},0 0,${r} ${-r},0` });
  if (group === "baseline") return svg("rect", { class: "shape", x: -8.5, y: -8.5, width: 17, height: 17, rx: 2 });
  return svg("circle", { class: "shape", r });
}

function point(entry, { x, y }) {
  const { question, group, index, label } = entry;
  const common = {
    class: `point ${group}`,
    transform: `translate(${x} ${y})`,
    onpointerenter: () => lightPoint(entry),
    onpointerleave: () => lightPoint(null),
  };
  if (group === "rejected") return svg("g", { ...common, "aria-hidden": "true" }, shape(group)); // the list below has them
  const control = {
    role: "button",
    tabindex: 0,
    "data-question": index,
    "data-key": `point-${index}`,
    "aria-label": `${GROUP_NAMES[group]} ${label}: ${question.question} ${scores(question)}`,
    "aria-pressed": String(question === state.reading.selected),
    onclick: () => select(question),
    onkeydown: (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      select(question);
    },
  };
  return svg("g", { ...common, ...control }, shape(group), svg("text", { y: 4, "text-anchor": "middle" }, label));
}

const rejection = ({ question }) => html("li", {}, question.question, " ", html("i", {}, question.reason));

function draw() {
  const { reading, showRejected } = state;
  if (!reading) return;
  const rejected = showRejected ? reading.rejectedInFocus.map((question) => ({ question, group: "rejected" })) : [];
  const entries = [...reading.listed, ...rejected];
  const values = (score) => entries.map((entry) => entry.question[score]);
  const across = axis(values("answerability"), FIELD.left + INSET, FIELD.right - INSET);
  const up = axis(values("granularity"), FIELD.bottom - INSET, FIELD.top + INSET);
  const discs = entries.map(({ question, group }) => ({
    x: across.at(question.answerability),
    y: up.at(question.granularity),
    radius: RADII[group],
  }));
  const places = spreadOut(discs, FIELD, { x: across.at(0), y: up.at(0) });
  redraw(byId("plot"), frame(across, up), places.map(thread), entries.map((entry, n) => point(entry, places[n])));
  redraw(byId("rejected"), rejected.map(rejection));
  byId("compare").checked = reading.comparing;
  byId("compare-switch").hidden = !isLive && !reading.has("baseline");
  lightPoint(null);
}

export function setUpPlot() {
  const plot = byId("plot");
  plot.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  // On the pane, since Chromium makes any SVG element with a focus listener a tab stop.
  byId("map-pane").addEventListener("focusin", ({ target }) => lightPoint(state.reading.listed[target.dataset.question]));
  byId("compare").addEventListener("change", ({ target }) => setComparing(target.checked));
  byId("show-rejected").addEventListener("change", ({ target }) => update({ showRejected: target.checked }));
  onChange(draw);
}
