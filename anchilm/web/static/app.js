// A row is the server's (web/rows.py) plus `index`, `result` (the model's translation of
// `translated`, in both scripts) and `correction` (the reader's, by script).
import * as store from "./store.js";
import { draw, translationOf, update } from "./view.js";
import { say, showWords, switchLanguage } from "./words.js";

const EXTENSIONS = { text: "txt", tsv: "tsv", jsonl: "jsonl", html: "html" };
const ENDED = /[。！？.!?][”’」』）"')]*$/;
const SENTENCE_END = /(?<=[。！？][”’」』）]*)(?=[^。！？”’」』）》\s])/;
const $ = (id) => document.getElementById(id);
const script = () => $("script").value;

let opened = JSON.parse(sessionStorage.opened ?? localStorage.opened ?? "null"); // {id, title, edited}
let rows = [];
let working = false;

function remember(changes) {
  opened = { ...opened, ...changes };
  sessionStorage.opened = localStorage.opened = JSON.stringify(opened);
}

function complain(message) {
  $("error").hidden = !message;
  $("error").firstChild.textContent = message;
  $("retry").hidden = !rows.some(isWaiting);
}

const guarded = (work) => async (event) => {
  try {
    await work(event);
  } catch (error) {
    complain(error.message);
    report();
  }
};

async function post(path, body) {
  const isRaw = body instanceof Blob;
  const response = await fetch(path, {
    method: "POST",
    headers: { "Content-Type": isRaw ? "application/octet-stream" : "application/json" },
    body: isRaw ? body : JSON.stringify(body),
  }).catch(() => Promise.reject(new Error(say("offline"))));
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

function changed(some) {
  some.forEach((row) => update(row, script()));
  store.save(opened.id, some).catch(() => complain(say("unsaved")));
}

const isWaiting = (row) => row.source && !row.result;

function report() {
  const total = rows.filter((row) => row.source).length;
  const waiting = rows.filter(isWaiting).length;
  $("status").textContent = total ? say("progress", total - waiting, total) : "";
  $("help").hidden = !total;
  $("download").disabled = !total || waiting > 0;
}

// Asks for a few sentences at a time, so that they appear as they are ready, and so that closing
// the page ends the work.
async function translateWaiting() {
  if (working) return;
  working = true;
  try {
    for (let count = 8; ; count = Math.min(2 * count, 256)) {
      report();
      const [document, some] = [rows, rows.filter(isWaiting).slice(0, count)];
      if (!some.length) return;
      const asked = some.map(({ source, source_script }) => ({ source, source_script }));
      const results = await (await post("page/translate", asked)).json();
      some.forEach((row, n) => Object.assign(row, { result: results[n], translated: asked[n].source }));
      if (document === rows) changed(some);
    }
  } finally {
    working = false;
  }
}

async function open(blob, name) {
  if (opened?.edited && !confirm(say("replaceAll"))) return;
  complain("");
  $("status").textContent = say("reading");
  const query = name ? `?${new URLSearchParams({ name })}` : "";
  const read = await (await post(`page/read${query}`, blob)).json();
  if (!read.some((row) => row.source)) throw new Error(say("empty"));
  rows = read.map((row, index) => ({ ...row, index }));
  remember({ id: Date.now(), title: name?.replace(/\.[^.]*$/, "") || "AnchiLM", edited: false });
  draw(rows, script());
  changed(rows);
  store.hold(opened.id).catch(() => {});
  await translateWaiting();
}

function edited(cell) {
  const row = rows[cell.parentNode.dataset.index];
  if (cell.matches(".translation")) row.correction = { [script()]: cell.textContent };
  else if (cell.textContent.trim()) row.source = cell.textContent;
  else return; // an emptied source comes back when the reader leaves it
  remember({ edited: true });
  changed([row]);
}

// Finishes an edit: a correction gets its other script, and a mended source a new translation.
async function settle(row) {
  if (row.result && row.source && row.source !== row.translated) {
    const next = rows.slice(row.index + 1).find((other) => other.source);
    const follows = next && next.passage === row.passage && next.note === row.note;
    const joined = follows && ENDED.test(row.translated) && !ENDED.test(row.source) ? [next] : [];
    if ([row, ...joined].some((one) => one.correction) && !confirm(say("replaceOne"))) {
      row.translated = row.source;
    } else {
      for (const other of joined) {
        for (const note of notesAfter(other)) note.note += [...row.source].length;
        [row.source, other.source] = [row.source + other.source, ""];
      }
      row.result = row.correction = undefined;
      divide(row);
    }
    changed([row, ...joined, ...joined.flatMap(notesAfter)]);
  }
  update(row, script());
  const { correction, source, source_script } = row;
  if (correction && Object.keys(correction).length < 2) {
    const translation = Object.values(correction)[0];
    const both = await (await post("page/scripts", { source, source_script, translation })).json();
    if (row.correction === correction) row.correction = { ...both, ...correction };
    if (rows[row.index] === row) changed([row]);
  }
}

// Gives each sentence of a mended source its own row. Notes are placed by offset, so theirs stay.
function divide(row) {
  const [first, ...more] = row.source.split(SENTENCE_END);
  if (!more.length || notesAfter(row).length) return;
  row.source = first;
  rows.splice(row.index + 1, 0, ...more.map((source) => ({ ...row, source, gap: "" })));
  rows.forEach((one, index) => (one.index = index));
  draw(rows, script());
  changed(rows.slice(row.index));
}

function notesAfter(row) {
  const notes = [];
  while (row.note === undefined && rows[row.index + notes.length + 1]?.note !== undefined) {
    notes.push(rows[row.index + notes.length + 1]);
  }
  return notes;
}

async function catchUp(some = rows) {
  for (const row of some) if (row.result || row.correction) await settle(row);
  await translateWaiting();
}

async function download() {
  await catchUp();
  const format = $("format").value;
  const finished = rows.map(({ result, correction, translated, index, ...row }) => ({
    ...row,
    translation: translationOf({ result, correction }, script()),
    confidence: correction ? 1 : result?.confidence,
    fallback: correction ? false : result?.fallback,
  }));
  const body = { rows: finished, format, script: script(), title: opened.title };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await (await post("page/download", body)).blob());
  link.download = `${opened.title}.anchilm.${EXTENSIONS[format]}`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  remember({ edited: false });
}

function redraw() {
  showWords();
  draw(rows, script());
  report();
}

const isEnter = (event) => event.key === "Enter" && !event.isComposing;

$("input").onsubmit = guarded((event) => {
  event.preventDefault();
  return open(new Blob([$("text").value]));
});
$("text").oninput = () => (sessionStorage.text = $("text").value);
$("text").onkeydown = (event) => {
  if (isEnter(event) && (event.ctrlKey || event.metaKey)) $("input").requestSubmit();
};
$("open").onclick = () => $("file").click();
$("file").onchange = guarded(() => {
  const [file] = $("file").files;
  $("file").value = "";
  return file && open(file, file.name);
});
document.ondragover = (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
};
document.ondragleave = () => document.body.classList.remove("dropping");
document.ondrop = guarded((event) => {
  document.body.classList.remove("dropping");
  const [file] = event.dataTransfer.files;
  if (!file) return;
  event.preventDefault();
  return open(file, file.name);
});
$("book").oninput = (event) => edited(event.target);
$("book").onkeydown = guarded((event) => {
  if (!isEnter(event)) return;
  event.preventDefault();
  return catchUp([rows[event.target.parentNode.dataset.index]]);
});
$("book").addEventListener(
  "focusout",
  guarded((event) => catchUp([rows[event.target.parentNode.dataset.index]].filter(Boolean))),
);
$("script").onchange = () => {
  localStorage.script = script();
  rows.forEach((row) => update(row, script()));
};
$("language").onclick = () => {
  switchLanguage();
  redraw();
};
$("download").onclick = guarded(download);
$("retry").onclick = guarded(() => {
  complain("");
  return catchUp();
});

$("script").value = localStorage.script ?? "simplified";
$("text").value = sessionStorage.text ?? "";
showWords();
guarded(async () => {
  if (opened) {
    sessionStorage.opened = JSON.stringify(opened);
    rows = await store.load(opened.id);
  }
  redraw();
  await catchUp();
})();
