"use strict";
// Users' text enters the page only through textContent. Only what is shown is compared and drawn.
const GROUPS_AT_ONCE = 50, DROPS_AT_FIRST = 5, DROPS_AT_ONCE = 100;
const UNSPACED = "\\p{Script=Han}\\p{Script=Hiragana}\\p{Script=Katakana}\\p{Script=Thai}";
const TOKEN = new RegExp(`(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+|\\s+|.`, "gsu");

const blocks = (kind) =>
  Array.from(document.querySelectorAll(`script.${kind}`), (block) => JSON.parse(block.textContent));
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const [run] = blocks("run");

function readDrops() {
  const drops = [];
  for (const block of blocks("drops")) {
    block.row.forEach((row, at) => drops.push({
      row, text: block.text[at], score: block.score[at], kind: block.kind?.[at] ?? "",
      keptRow: block.kept_row[at], keptText: block.kept_text[at], file: block.kept_file?.[at] ?? run.file,
    }));
  }
  return drops.sort((a, b) => a.score - b.score || a.row - b.row);
}

// The drops of each kept row. Both keep the order of `drops`.
function grouped(drops) {
  const groups = new Map();
  for (const drop of drops) {
    const key = `${drop.keptRow} ${drop.file}`;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(drop);
  }
  return [...groups.values()];
}

// For each of two lists, the positions that are not in their longest common subsequence.
function differences(a, b) {
  const width = b.length + 1, longest = new Uint16Array((a.length + 1) * width);
  for (let i = a.length - 1; i >= 0; i--) {
    for (let j = b.length - 1, at = i * width + j; j >= 0; j--, at--) {
      longest[at] = a[i] === b[j] ? longest[at + width + 1] + 1 : Math.max(longest[at + width], longest[at + 1]);
    }
  }
  const ofA = [], ofB = [];
  for (let i = 0, j = 0; i < a.length || j < b.length; ) {
    if (i < a.length && a[i] === b[j]) i++, j++;
    else if (j === b.length || (i < a.length && longest[(i + 1) * width + j] >= longest[i * width + j + 1])) ofA.push(i++);
    else ofB.push(j++);
  }
  return [ofA, ofB];
}

const isSpace = (token) => token.trim() === "";
const tokens = (text) => text.match(TOKEN) ?? [];
const words = (text) => tokens(text).filter((token) => !isSpace(token));

function element(name, className, text = "") {
  return Object.assign(document.createElement(name), { className, textContent: text });
}

// `marked` holds positions in words(text).
function line(className, place, score, text, marked) {
  const body = element("div", "text");
  body.dir = "auto";
  let at = 0, mark = null;
  for (const token of tokens(text)) {
    const isMarked = isSpace(token) ? mark && marked.has(at) : marked.has(at++);
    if (!isMarked) mark = null;
    else mark ??= body.appendChild(element("mark", ""));
    (mark ?? body).append(token);
  }
  body.normalize();
  const row = element("div", `line ${className}`);
  row.append(element("div", "place", place), element("div", "score", score), body);
  return row;
}

function drawGroup(section, drops, count) {
  const shown = drops.slice(0, count), { keptRow, file } = drops[0];
  const keptPlace = file ? `row ${keptRow} of ${file}` : `kept row ${keptRow}`;
  // A long kept row is cut differently for each drop, and is then shown again.
  const runs = [];
  for (const drop of shown) {
    if (runs.at(-1)?.text !== drop.keptText) runs.push({ text: drop.keptText, marked: new Set(), lines: [] });
    const [ofKept, ofDropped] = differences(words(drop.keptText), words(drop.text));
    ofKept.forEach((at) => runs.at(-1).marked.add(at));
    const score = `${drop.score?.toFixed(2) ?? ""} ${drop.kind}`.trim();
    runs.at(-1).lines.push(line("dropped", `dropped row ${drop.row}`, score, drop.text, new Set(ofDropped)));
  }
  section.replaceChildren(...runs.flatMap((own) => [line("kept", keptPlace, "", own.text, own.marked), ...own.lines]));
  if (count < drops.length) {
    const button = element("button", "", `Show more (${counted(drops.length - count, "row")} left)`);
    button.addEventListener("click", () => drawGroup(section, drops, count + DROPS_AT_ONCE));
    section.append(button);
  }
}

const allDrops = readDrops();
const [list, more, filter, count] = ["groups", "more", "filter", "count"].map((id) => document.getElementById(id));
let groups = [], pendingFilter;

function showMore() {
  const start = list.childElementCount;
  for (const drops of groups.slice(start, start + GROUPS_AT_ONCE)) {
    drawGroup(list.appendChild(element("section", "")), drops, DROPS_AT_FIRST);
  }
  more.hidden = list.childElementCount === groups.length;
}

function matches(drop, word) {
  drop.lower ??= `${drop.text}\n${drop.keptText}\n${drop.kind}`.toLowerCase();
  return drop.lower.includes(word) || word === `${drop.row}` || word === `${drop.keptRow}`;
}

function applyFilter() {
  const wanted = filter.value.toLowerCase().split(/\s+/).filter(Boolean);
  const drops = allDrops.filter((drop) => wanted.every((word) => matches(drop, word)));
  groups = grouped(drops);
  const all = counted(allDrops.length, "dropped row");
  const share = wanted.length ? `${drops.length.toLocaleString("en")} of ${all}` : all;
  count.textContent = allDrops.length
    ? `${share}, in ${counted(groups.length, "group")}. The least sure come first, and differences are marked.`
    : "No row was dropped.";
  list.replaceChildren();
  showMore();
  window.scrollTo(0, 0);
}

document.title = document.querySelector("h1").textContent = run.title;
more.addEventListener("click", showMore);
filter.addEventListener("input", () => {
  clearTimeout(pendingFilter);
  pendingFilter = setTimeout(applyFilter, 150);
});
applyFilter();
