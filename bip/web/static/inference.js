import { busyText, runJob } from "./api.js";
import { $, el, fill, percent } from "./dom.js";
import { drawPosterior } from "./posterior.js";

const MOST_LINES = 8;
const lists = {
  goals: ["Dana wants the loaves ready by six.", "Dana wants to go home early."],
  beliefs: ["Dana believes the oven is hot.", "Dana believes the oven has gone cold."],
  actions: ["Dana shapes the dough.", "She holds her hand near the oven and frowns.", "She relights the burner."],
};
let scored = null; // the texts that the model last scored, and its table

const filled = (name) => lists[name].filter((line) => line.text.trim());
const texts = (name) => filled(name).map((line) => line.text);
const scenario = () => ({ context: $("context").value, goals: texts("goals"), beliefs: texts("beliefs"), actions: texts("actions") });

function redraw() {
  for (const name of ["goals", "beliefs"]) {
    const total = filled(name).reduce((sum, line) => sum + line.weight, 0);
    $(name).querySelectorAll("output").forEach((output, index) => {
      output.textContent = total && lists[name][index].text.trim() ? percent(lists[name][index].weight / total) : "";
    });
  }
  if (scored?.asked === JSON.stringify(scenario())) {
    fill($("posterior"), ...drawPosterior(scored.table, { goals: filled("goals"), beliefs: filled("beliefs"), actions: texts("actions") }));
  } else {
    const reason = scored ? "The texts have changed. " : "";
    fill($("posterior"), el("p", { class: "muted" }, `${reason}Press Infer to have the language model score the actions. After that, the priors move the result at once.`));
  }
}

function drawList(name, focus) {
  const kind = name.slice(0, -1);
  const changed = (at) => (drawList(name, at), redraw());
  const rows = lists[name].map((line, index) =>
    el("div", { class: "row" },
      el("input", { value: line.text, maxlength: 400, "aria-label": `${kind} ${index + 1}`, oninput: (event) => ((line.text = event.target.value), redraw()) }),
      name !== "actions" && [
        el("input", { type: "range", min: 0, max: 100, value: line.weight, "aria-label": `Prior of ${kind} ${index + 1}`, oninput: (event) => ((line.weight = +event.target.value), redraw()) }),
        el("output", { "aria-live": "off" }),
      ],
      el("button", { type: "button", class: "quiet", "aria-label": `Remove ${kind} ${index + 1}`, onclick: () => (lists[name].splice(index, 1), changed(index)) }, "✕")));
  const add = el("button", { type: "button", class: "quiet", disabled: rows.length >= MOST_LINES, onclick: () => changed(lists[name].push({ text: "", weight: 50 }) - 1) }, `+ Add ${kind}`);
  fill($(name), rows, add);
  if (focus !== undefined) (rows[focus]?.firstChild ?? add).focus();
}

async function infer(event) {
  event.preventDefault();
  if ($("infer-status").textContent) return;
  const asked = scenario();
  $("infer-error").textContent = "";
  try {
    const job = await runJob("infer", asked, (state) => ($("infer-status").textContent = busyText(state)));
    scored = { asked: JSON.stringify(asked), table: job.result.log_likelihood };
    redraw();
  } catch (error) {
    $("infer-error").textContent = error.message;
  }
  $("infer-status").textContent = "";
}

export function startInference() {
  for (const name of Object.keys(lists)) {
    lists[name] = lists[name].map((text) => ({ text, weight: 50 }));
    drawList(name);
  }
  $("context").addEventListener("input", redraw);
  $("scenario").addEventListener("submit", infer);
  redraw();
}
