// A scene with thought bubbles, and a timeline to step through scenes.

import { capitalised, el, fill } from "./dom.js";

const COLOURS = ["#ffd08a", "#a8d8f0", "#c5e6a6", "#f5b8d0", "#d2c2f5", "#f7e98e"];

function face(colour, doing) {
  const eyes = doing === "not looking" ? "M10 14h4M18 14h4" : "M12 12.500v2M20 12.500v2";
  return el("svg", { viewBox: "0 0 32 32", "aria-hidden": "true" },
    el("circle", { cx: 16, cy: 16, r: 14, fill: colour, stroke: "#1d2433" }),
    el("path", { class: "line", d: `${eyes}M12 21q4 2.500 8 0` }));
}

function thought({ text, is_false }, label) {
  const mark = is_false && el("strong", {}, ` ✗ ${label}`);
  return el("p", { class: is_false && "false" }, `${capitalised(text)}.`, mark);
}

function bubble(person) {
  const inner = person.about_others.map((other) =>
    el("div", { class: "bubble" },
      el("p", { class: "whose" }, `${capitalised(other.name)} thinks:`),
      other.thoughts.map((each) => thought(each, "mistaken"))));
  const parts = [
    ...person.thoughts.map((each) => thought(each, "not true")),
    ...person.attitudes.map((text) => el("p", { class: "attitude" }, text)),
    ...inner,
  ];
  return el("div", { class: "bubble", role: "group", "aria-label": `In the mind of ${person.name}` },
    parts.length ? parts : el("p", { class: "whose" }, "No idea yet."));
}

const things = (names) => names.map((name) => el("span", { class: "thing" }, name));

function drawScene(frame, hasBubbles) {
  const cast = frame.rooms.flatMap((room) => room.people.map((person) => person.name)).sort();
  const titles = { away: "Outside", scene: "Here" };
  const person = (each) =>
    el("div", { class: "person" },
      hasBubbles && bubble(each),
      face(COLOURS[cast.indexOf(each.name) % COLOURS.length], each.doing),
      el("strong", {}, capitalised(each.name)),
      each.doing && el("span", { class: "muted" }, each.doing),
      things(each.holds));
  const rooms = frame.rooms.map((room) =>
    el("div", { class: room.name === "away" ? "room away" : "room" },
      el("h3", {}, Object.hasOwn(titles, room.name) ? titles[room.name] : room.name),
      el("div", { class: "people" }, room.people.map(person)),
      el("div", { class: "places" },
        Object.entries(room.places).map(([name, held]) => el("div", { class: "place" }, name, things(held))))));
  return [el("div", { class: "scene" }, rooms), frame.facts.length > 0 && el("p", {}, frame.facts.join(" "))];
}

export class Player {
  constructor(holder, onMove = () => {}) {
    Object.assign(this, { onMove, frames: [], captions: [], hasBubbles: true, at: 0 });
    this.slider = el("input", { type: "range", min: 0, "aria-label": "Timeline", oninput: () => this.go(+this.slider.value) });
    this.caption = el("p", { class: "caption", "aria-live": "polite" });
    this.picture = el("div");
    const step = (label, by) => el("button", { type: "button", onclick: () => this.go(this.at + by) }, label);
    fill(holder, el("div", { class: "timeline" }, step("Back", -1), this.slider, step("Forward", 1)), this.caption, this.picture);
  }

  show(frames, captions, at = frames.length - 1) {
    Object.assign(this, { frames, captions });
    this.slider.max = frames.length - 1;
    this.go(at);
  }

  go(at) {
    if (!this.frames.length) return;
    this.at = Math.max(0, Math.min(at, this.frames.length - 1));
    this.slider.value = this.at;
    this.slider.setAttribute("aria-valuetext", this.captions[this.at]);
    this.caption.textContent = this.captions[this.at];
    fill(this.picture, ...drawScene(this.frames[this.at], this.hasBubbles));
    this.onMove(this.at);
  }
}
