import { api, busyText, runJob } from "./api.js";
import { $, el, fill } from "./dom.js";

const SIZES = { blocks: 4, steps: 6 };

function draw({ text, steps }) {
  const last = steps.at(-1);
  const all = SIZES.blocks * SIZES.steps;
  const points = steps.map((step, index) => `${index},${1.05 - step.temperature / steps[0].temperature}`);
  fill($("live"),
    el("p", { class: "muted" }, "Temperature, step by step"),
    el("svg", { class: "cooling", viewBox: `0 0 ${all - 1} 1`, preserveAspectRatio: "none", role: "img", "aria-label": "The temperature, falling step by step" },
      el("polyline", { points: points.join(" ") })),
    el("p", { class: "muted" }, `Step ${steps.length} of ${all} · temperature ${last.temperature.toFixed(2)} · log-probability ${last.log_prob.toFixed(1)}`),
    el("p", { class: "reasoning" }, text));
}

export function startSampler() {
  let running;
  $("cancel-sampling").addEventListener("click", () => api(`jobs/${running}`, undefined, "DELETE"));
  $("sampler").addEventListener("submit", async (event) => {
    event.preventDefault();
    if (running) return;
    running = "none";
    fill($("live"));
    try {
      const job = await runJob("sample", { prompt: $("prompt").value, ...SIZES }, (state) => {
        running = state.id;
        $("cancel-sampling").disabled = false;
        $("sample-status").textContent = state.live ? "Annealing…" : busyText(state);
        if (state.live) draw(state.live);
      });
      if (job.result) draw(job.result);
      $("sample-status").textContent = job.result ? "Done. This is the likeliest text that it found." : "Cancelled.";
    } catch (error) {
      $("sample-status").textContent = error.message;
    }
    if (document.activeElement === $("cancel-sampling")) $("start-sampling").focus();
    $("cancel-sampling").disabled = true;
    running = null;
  });
}
