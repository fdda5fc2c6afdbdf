// A story's sentences as rows of drop-downs, or as text where no drop-downs fit.

import { el } from "./dom.js";

const LABELS = { who: "Character", other: "Other character", room: "Room", thing: "Thing", place: "Place", feeling: "Feeling" };
const listOf = (slot) => (slot === "other" ? "who" : slot);

export class Builder {
  constructor({ forms, words }, onEdit) {
    Object.assign(this, { forms, standard: words, words, onEdit });
  }

  rows(sentences) {
    // The story's own words come first in each list.
    const used = sentences.flatMap((sentence) => Object.entries(sentence.form ?? {}));
    this.words = Object.fromEntries(Object.entries(this.standard).map(([list, standard]) => {
      const own = used.filter(([slot]) => listOf(slot) === list).map(([, word]) => word);
      return [list, [...new Set([...own, ...standard])]];
    }));
    return sentences.map((sentence, index) => this.row(sentence, index));
  }

  written(form) {
    const who = form.who ?? this.words.who[0];
    const usual = (slot) => this.words[listOf(slot)].find((word) => slot !== "other" || word !== who);
    return this.forms[form.kind].replace(/\{(\w+)\}/g, (_, slot) => form[slot] ?? usual(slot));
  }

  row(sentence, index) {
    const of = `of sentence ${index + 1}`;
    const fields = sentence.form ? this.dropDowns(sentence.form, index, of) : [
      el("input", {
        id: `field-${index}-text`, value: sentence.text, "aria-label": `Text ${of}`, "aria-invalid": String(!sentence.is_read),
        onchange: (event) => this.onEdit(index, event.target.value),
      }),
    ];
    const unread = `⚠ Not read. ${sentence.problem ?? "Say it more plainly here, or leave it: it changes nothing."}`;
    const note = sentence.is_read ? !sentence.form && sentence.events.join(" ") : unread;
    return el("li", { class: !sentence.is_read && "unread" },
      el("div", { class: "fields" }, fields, note && el("span", { class: "note" }, note)),
      el("button", { id: `remove-${index}`, type: "button", class: "quiet", "aria-label": `Remove sentence ${index + 1}`, onclick: () => this.onEdit(index, "") }, "✕"));
  }

  dropDowns(form, index, of) {
    const select = (slot, label, options) =>
      el("select", {
        id: `field-${index}-${slot}`, class: slot === "kind" && "kind", "aria-label": `${label} ${of}`,
        onchange: (event) => this.onEdit(index, this.written({ ...form, [slot]: event.target.value })),
      }, options.map((option) => el("option", { selected: option === form[slot] }, option)));
    const slots = [...this.forms[form.kind].matchAll(/\{(\w+)\}/g)].map(([, slot]) => slot);
    const fields = slots.map((slot) => select(slot, LABELS[slot], this.words[listOf(slot)]));
    fields.splice(1, 0, select("kind", "Action", Object.keys(this.forms)));
    return fields;
  }
}
