// A teacher's own scenario. It is saved as an item, which `bip eval` also reads.

import { api } from "./api.js";
import { $, el } from "./dom.js";
import { teach } from "./lesson.js";

const words = (text) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim()} `;

async function compose() {
  const [story, question] = [$("own-story").value, $("own-question").value];
  const choices = $("own-choices").value.split("\n").map((line) => line.trim()).filter(Boolean);
  if (choices.length < 2) throw new Error("Give at least two choices.");
  const [reading, found] = await Promise.all([api("story", { story }), api("question", { story, question })]);
  const fitting = choices.filter((choice) => words(choice).includes(words(found.answer)));
  if (fitting.length !== 1) throw new Error(`The story's answer is “${found.answer}”. Make just one choice say so.`);
  const unread = reading.sentences.filter((sentence) => !sentence.is_read).map((sentence) => `“${sentence.text}”`);
  $("own-error").textContent = unread.length ? `Not read, so not in the pictures: ${unread.join(" ")}` : "";
  const why = found.sentences.map(({ role, text }) => `${role === "source" ? "Remember" : "This was not seen"}: ${text}`);
  return {
    item: { story, question, choices, answer: fitting[0] },
    shown: { title: "Your teacher's story", sentences: reading.sentences.map((sentence) => sentence.text), frames: reading.frames.slice(1), why: why.join(" ") },
  };
}

const reporting = (work) => async (event) => {
  event.preventDefault();
  try {
    await work(event);
  } catch (error) {
    $("own-error").textContent = error.message;
  }
};

async function tryIt() {
  const { item, shown } = await compose();
  teach({ ...item, ...shown }, () => {}).focus();
}

async function save() {
  const { item } = await compose();
  const link = el("a", { download: "scenario.json", href: URL.createObjectURL(new Blob([`${JSON.stringify(item)}\n`])) });
  link.click();
  URL.revokeObjectURL(link.href);
}

async function load({ target }) {
  const text = await target.files[0].text();
  target.value = "";
  let item;
  try {
    item = JSON.parse(text);
  } catch {
    item = null;
  }
  if (typeof item?.story !== "string" || typeof item.question !== "string" || !Array.isArray(item.choices)) {
    throw new Error("This file is not a saved scenario. It needs a story, a question and choices.");
  }
  $("own-story").value = item.story;
  $("own-question").value = item.question;
  $("own-choices").value = item.choices.join("\n");
  await tryIt();
}

export function startTeacher() {
  $("own").addEventListener("submit", reporting(tryIt));
  $("own-save").addEventListener("click", reporting(save));
  $("own-load").addEventListener("change", reporting(load));
}
