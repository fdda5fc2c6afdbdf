import { api } from "./api.js";
import { $, el, fill } from "./dom.js";
import { teach } from "./lesson.js";

const STORE = "bip-progress";
const RIGHT_TO_RISE = 3;
const START = { version: 1, done: [], level: 1, streak: 0 };

function stored() {
  try {
    return { ...START, ...JSON.parse(localStorage.getItem(STORE)) };
  } catch {
    return START;
  }
}

export async function startTrainer() {
  const { lessons, levels } = await api("lessons");
  let progress = stored();
  let current = 0;

  function drawMenu() {
    fill($("lessons"), lessons.map(({ title }, index) =>
      el("li", {}, el("button", { type: "button", "aria-current": index === current && "step", onclick: () => open(index).focus() },
        title, progress.done.includes(title) && el("span", { class: "done" }, "✓ done")))));
    $("score").textContent = `Practice level ${progress.level} of ${levels}. ${"★".repeat(progress.streak)}`;
  }

  function update(changes) {
    progress = { ...progress, ...changes };
    localStorage.setItem(STORE, JSON.stringify(progress));
    drawMenu();
  }

  function open(index) {
    current = index;
    drawMenu();
    const finish = (isRight) => isRight && update({ done: [...new Set([...progress.done, lessons[index].title])] });
    return teach(lessons[index], finish, () => (index + 1 < lessons.length ? open(index + 1).focus() : practise()));
  }

  function mark(isRight) {
    const streak = isRight ? Math.min(progress.streak + 1, RIGHT_TO_RISE) : 0;
    update(streak === RIGHT_TO_RISE && progress.level < levels ? { level: progress.level + 1, streak: 0 } : { streak });
  }

  async function practise() {
    current = null;
    drawMenu();
    try {
      teach(await api(`exercise?level=${progress.level}&seed=${Math.floor(Math.random() * 1e9)}`), mark, practise).focus();
    } catch (error) {
      fill($("lesson"), el("p", { class: "error", role: "alert" }, error.message));
    }
  }

  $("practise").addEventListener("click", practise);
  $("forget").addEventListener("click", () => confirm("Erase all progress in this browser?") && update(START));
  open(Math.max(0, lessons.findIndex(({ title }) => !progress.done.includes(title))));
}
