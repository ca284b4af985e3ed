// Draws rows. Text only ever goes in through textContent.
import { say } from "./words.js";

const book = document.getElementById("book");
const pairs = new Map();

function element(tag, className, parent) {
  const made = Object.assign(document.createElement(tag), { className });
  parent.append(made);
  return made;
}

export function draw(rows, script) {
  const page = document.createDocumentFragment();
  let section, passage, shown;
  pairs.clear();
  for (const row of rows.filter((row) => row.source)) {
    if (!section || row.passage !== passage) {
      section = element("section", `passage ${row.kind ?? "text"}`, page);
      passage = row.passage;
    }
    if (row.machine_punctuated && !section.firstChild?.matches(".label")) {
      section.prepend(Object.assign(element("p", "label", section), { textContent: say("punctuated") }));
    }
    const pair = element("div", row.kind === "note" ? "pair note" : "pair", section);
    const reference = row.page ?? row.id;
    element("span", "reference", pair).textContent = reference === shown ? "" : reference;
    shown = reference;
    pair.dataset.index = row.index;
    for (const side of ["source", "translation"]) {
      const cell = element("p", side, pair);
      Object.assign(cell, { contentEditable: "plaintext-only", spellcheck: false, role: "textbox" });
      cell.ariaLabel = say(side);
    }
    pairs.set(row.index, pair);
    update(row, script);
  }
  book.replaceChildren(page);
}

export function update(row, script) {
  const pair = pairs.get(row.index);
  if (!pair) return;
  if (!row.source) return pair.remove();
  const [, source, translation] = pair.children;
  const { result, correction } = row;
  write(source, row.source, "lzh");
  write(translation, translationOf(row, script), script === "traditional" ? "zh-Hant" : "zh-Hans");
  translation.classList.toggle("waiting", !result && !correction);
  translation.classList.toggle("corrected", Boolean(correction));
  for (const mark of ["doubtful", "fallback"]) {
    translation.classList.toggle(mark, Boolean(result?.[mark] && !correction));
  }
  translation.title = result && !correction ? result.confidence.toFixed(2) : "";
}

function write(cell, text, lang) {
  cell.lang = lang;
  if (cell.textContent !== text) cell.textContent = text; // or the caret would jump
}

export function translationOf({ correction, result }, script) {
  return (correction ? (correction[script] ?? Object.values(correction)[0]) : result?.[script]) ?? "";
}
