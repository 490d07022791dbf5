"use strict";

const MEASURES = ["score", "same", "coverage"];
const element = (id) => document.getElementById(id);
let latest = 0;
let timer;

async function post(route, body) {
  const headers = { "Content-Type": "application/json" };
  if (element("key").value) headers.Authorization = `Bearer ${element("key").value}`;
  const response = await fetch(route, { method: "POST", headers, body: JSON.stringify(body) });
  if (response.status === 401) {
    element("key-field").hidden = false;
    throw new Error("Enter this server's API key.");
  }
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error.message);
  return answer;
}

async function answersFor(pair) {
  if (!pair.left.trim() || !pair.right.trim()) return { message: "Type two texts." };
  try {
    const [why, ...answers] = await Promise.all([
      post("explain", { ...pair, html: true }),
      ...MEASURES.map((measure) => post(measure, pair)),
    ]);
    // The server has escaped the texts in its picture.
    const picture = new DOMParser().parseFromString(why.html, "text/html").body.children;
    return { scores: answers.map((answer) => answer.scores[0]), picture };
  } catch (error) {
    return { message: error.message };
  }
}

async function compare() {
  const turn = ++latest;
  const pair = { left: element("left").value, right: element("right").value };
  const { scores = [], picture = [], message = "" } = await answersFor(pair);
  if (turn !== latest) return;
  MEASURES.forEach((measure, at) => (element(measure).textContent = scores[at]?.toFixed(2) ?? "–"));
  element("alignment").replaceChildren(...picture);
  element("message").textContent = message;
}

document.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(compare, 150);
});
compare();
