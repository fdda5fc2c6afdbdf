// Bayes' rule on a table of log-likelihoods [action][goal][belief], and its picture.

import { el, percent } from "./dom.js";

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

// The joint distribution before any action, and after each.
function joints(table, goalWeights, beliefWeights) {
  let logs = goalWeights.map((goal) => beliefWeights.map((belief) => Math.log(goal * belief)));
  return [null, ...table].map((step) => {
    if (step) logs = logs.map((row, goal) => row.map((log, belief) => log + step[goal][belief]));
    const most = Math.max(...logs.flat());
    const weights = logs.map((row) => row.map((log) => Math.exp(log - most)));
    const total = sum(weights.flat());
    return weights.map((row) => row.map((weight) => weight / total));
  });
}

function cell(share, isEvidence) {
  const filled = el("span");
  filled.style.width = `${100 * share}%`;
  return el("td", { class: isEvidence && "evidence" }, percent(share), el("span", { class: "bar" }, filled));
}

export function drawPosterior(table, { goals, beliefs, actions }) {
  const weights = (list) => (list.length ? list.map((each) => each.weight) : [1]);
  if (![goals, beliefs].every((list) => sum(weights(list)) > 0)) {
    return [el("p", { class: "error" }, "Give at least one hypothesis in each list a weight above zero.")];
  }
  const steps = joints(table, weights(goals), weights(beliefs));
  const moved = actions.map((_, index) => {
    const before = steps[index].flat();
    return sum(steps[index + 1].flat().map((share, cell) => Math.abs(share - before[cell]))) / 2;
  });
  const strongest = moved.indexOf(Math.max(...moved));
  const marginals = [
    ["Goal", goals, (joint, index) => sum(joint[index])],
    ["Belief", beliefs, (joint, index) => sum(joint.map((row) => row[index]))],
  ];
  const tables = marginals.filter(([, list]) => list.length > 1).map(([title, list, share]) =>
    el("table", {},
      el("thead", {}, el("tr", {}, [title, "Prior", ...actions.map((_, index) => `After ${index + 1}${index === strongest ? " ★" : ""}`)]
        .map((text) => el("th", { scope: "col" }, text)))),
      el("tbody", {}, list.map((hypothesis, index) =>
        el("tr", {}, el("th", { scope: "row" }, hypothesis.text), steps.map((joint, step) => cell(share(joint, index), step === strongest + 1)))))));
  const evidence = actions.map((text, index) =>
    el("li", {}, text, " ", el(index === strongest ? "strong" : "span", { class: "muted" },
      `${index === strongest ? "★ The main evidence: it" : "It"} moved ${percent(moved[index])} of the probability.`)));
  return [el("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": "Probabilities" }, tables), el("ol", { class: "reasons" }, evidence)];
}
