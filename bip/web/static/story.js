import { api } from "./api.js";
import { Builder } from "./builder.js";
import { $, capitalised, el, fill } from "./dom.js";
import { Player } from "./scene.js";

const EXAMPLE = `Ann is in the kitchen. Bo is in the kitchen. The cake is in the box. Bo wants the cake.
Bo leaves. Ann moves the cake to the basket.`.replace("\n", " ");
const TYPING_MS = 250;
const ROLES = { source: "Because", missed: "Missed" };

export async function startStory() {
  let reading = { sentences: [], frames: [] };
  let latest = 0;
  let timer;
  const request = () => ({ story: $("story-text").value, entering: $("entering").value || null });
  const captions = () => ["At the start", ...reading.sentences.map((sentence) => sentence.text)];
  const player = new Player($("story-player"), (at) =>
    [...$("sentences").children].forEach((row, index) => row.classList.toggle("current", index === at - 1)));

  async function read(at) {
    const own = ++latest;
    try {
      const result = await api("story", request());
      if (own !== latest) return;
      reading = result;
      const focused = document.activeElement.id;
      fill($("sentences"), builder.rows(reading.sentences));
      if (/^(field|remove)-/.test(focused)) ($(focused) ?? $("add-sentence")).focus();
      ["story-error", "reply", "future"].forEach((id) => fill($(id)));
      player.show(reading.frames, captions(), at);
    } catch (error) {
      $("story-error").textContent = error.message;
    }
  }

  function edit(index, text) {
    const texts = reading.sentences.map((sentence) => sentence.text);
    texts[index] = text.trim().replace(/[^.!?"]$/, "$&.");
    $("story-text").value = texts.filter(Boolean).join(" ");
    return read(index + 1);
  }

  async function answerIn(holder, work) {
    try {
      fill(holder, ...(await work()));
    } catch (error) {
      fill(holder, el("p", { class: "error" }, error.message));
    }
  }

  async function reply() {
    const found = await api("question", { ...request(), question: $("question").value });
    const reasons = found.sentences.map(({ role, sentence, text }) =>
      el("li", {}, `${ROLES[role]}: `, text, " ", el("button", { type: "button", class: "quiet", onclick: () => player.go(sentence + 1) }, "Show")));
    return [el("p", { class: "answer" }, capitalised(found.answer)), reasons.length > 0 && el("ul", { class: "reasons" }, reasons)];
  }

  async function future() {
    fill($("future"), el("p", { class: "muted" }, "Thinking…"));
    const { steps, frames } = await api("simulate", request());
    if (!steps.length) return [el("p", {}, "Nothing: no one has anything to gain. Give someone a wish, such as “Bo wants the cake.”")];
    const told = frames.map((_, index) => steps.filter((step) => step.step === index + 1).map((step) => step.text).join(" "));
    player.show([...reading.frames, ...frames], [...captions(), ...told], reading.frames.length);
    const lines = steps.map((step) => el("li", {}, step.text, el("br"), el("span", { class: "muted" }, step.reason)));
    return [el("ol", { class: "reasons" }, lines)];
  }

  const builder = new Builder(await api("vocabulary"), edit);
  $("story-text").value ||= EXAMPLE;
  $("story-text").addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(read, TYPING_MS);
  });
  $("entering").addEventListener("change", () => read());
  $("add-sentence").addEventListener("click", async () => {
    const index = reading.sentences.length;
    await edit(index, builder.written({ kind: "enters" }));
    $(`field-${index}-who`)?.focus();
  });
  $("ask").addEventListener("submit", (event) => {
    event.preventDefault();
    answerIn($("reply"), reply);
  });
  $("next").addEventListener("click", () => answerIn($("future"), future));
  await read();
}
