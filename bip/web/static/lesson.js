// One lesson or exercise: the learner predicts, and only then sees the bubbles.

import { $, el, fill } from "./dom.js";
import { Player } from "./scene.js";

export function teach(lesson, onAnswer, onNext) {
  const stage = el("div");
  const outcome = el("div", { tabindex: -1 });
  const quiz = el("div");
  const player = new Player(stage, (at) => (quiz.hidden &&= at < lesson.frames.length - 1));

  function answer(choice) {
    const isRight = choice === lesson.answer;
    player.hasBubbles = true;
    player.go(lesson.frames.length - 1);
    fill(outcome,
      el("p", { class: isRight ? "verdict right" : "verdict" }, isRight ? "✓ Yes, that is right!" : `Not quite. The answer is: ${lesson.answer}.`),
      el("p", {}, lesson.why),
      onNext && el("button", { type: "button", class: "primary", onclick: onNext }, "Next one"));
    outcome.focus();
    onAnswer(isRight);
  }

  fill(outcome, el("div", { class: "choices" }, lesson.choices.map((choice) => el("button", { type: "button", onclick: () => answer(choice) }, choice))));
  fill(quiz, el("p", { class: "answer" }, lesson.question), outcome);
  quiz.hidden = true;
  const title = el("h2", { tabindex: -1 }, lesson.title);
  fill($("lesson"), title, el("p", { class: "idea" }, lesson.idea ?? "Press Forward to read the story. Then pick an answer."), stage, quiz);
  player.hasBubbles = false;
  player.show(lesson.frames, lesson.sentences, 0);
  return title;
}
