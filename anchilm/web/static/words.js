// Everything that the page says, in Chinese and in English.
const WORDS = {
  tagline: ["文言文今译", "Classical into Modern Chinese"],
  otherLanguage: ["English", "中文"],
  prompt: ["粘贴文言文，或把文件拖到这里", "Paste Classical Chinese, or drop a file here"],
  translate: ["翻译", "Translate"],
  open: ["打开文件", "Open a file"],
  script: ["译文", "Script"],
  format: ["格式", "Format"],
  download: ["下载", "Download"],
  retry: ["继续", "Go on"],
  source: ["原文", "Source"],
  translation: ["译文", "Translation"],
  punctuated: ["机器标点", "machine-punctuated"],
  reading: ["正在读取…", "Reading…"],
  progress: ["已译 {0} / {1} 句。", "{0} of {1} sentences translated."],
  help: [
    "机器翻译，引用前请核对原文。带 ? 的句子把握较低，带 ! 的未能译出。点击译文即可修改；改动原文标点后按回车重译，删去句号则并入下一句。",
    "Machine translation: ? marks a doubtful sentence, ! one left as written. Click a translation to correct it. Mend the source and press Enter to translate it again; delete its stop to join the next sentence.",
  ],
  replaceAll: ["当前的修改尚未下载，换成新文本后将丢失。继续吗？", "Your corrections have not been downloaded, and will be lost. Go on?"],
  replaceOne: ["重译会替换您改过的译文。继续吗？", "Translating again replaces your correction. Go on?"],
  offline: ["连不上 AnchiLM，请确认 anchilm serve 仍在运行。", "Cannot reach AnchiLM. Is anchilm serve still running?"],
  unsaved: ["浏览器无法保存，请及时下载。", "The browser cannot save your work, so download it."],
  empty: ["没有可翻译的文字。", "There is no text to translate."],
};

let english = (localStorage.language ?? navigator.language).startsWith("en");

export function say(name, ...values) {
  return WORDS[name][Number(english)].replace(/\{(\d)\}/g, (_, index) => values[index]);
}

export function showWords() {
  document.documentElement.lang = english ? "en" : "zh-Hans";
  for (const element of document.querySelectorAll("[data-say]")) {
    element.textContent = say(element.dataset.say);
  }
}

export function switchLanguage() {
  english = !english;
  localStorage.language = english ? "en" : "zh";
}
