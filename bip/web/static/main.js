import { $ } from "./dom.js";
import { startInference } from "./inference.js";
import { startSampler } from "./sampler.js";
import { startStory } from "./story.js";
import { startTeacher } from "./teacher.js";
import { startTrainer } from "./trainer.js";

function showView() {
  const links = [...document.querySelectorAll("header nav a")];
  const chosen = links.find((link) => link.hash === location.hash) ?? links[0];
  for (const link of links) {
    $(`${link.hash.slice(1)}-view`).hidden = link !== chosen;
    link.ariaCurrent = link === chosen ? "page" : null;
  }
}

addEventListener("hashchange", showView);
showView();
startInference();
startSampler();
startTeacher();
await Promise.all([startStory(), startTrainer()]);
