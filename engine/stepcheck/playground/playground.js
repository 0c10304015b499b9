"use strict";
// Sends the script a moment after each change, and shows the newest answer. Drafts last as long as the tab does.
const PAUSE = 300; // milliseconds
const token = new URLSearchParams(location.search).get("token");
const [menu, script, margin, verdicts, report, save] = ["menu", "script", "margin", "verdicts", "status", "save"].map(
  (id) => document.getElementById(id),
);
let timer;
let edition = 0;

async function ask(path, options) {
  const response = await fetch(`${path}?${new URLSearchParams({ token, example: menu.value })}`, options).catch(() => {
    throw new Error("The playground cannot be reached. Is `stepcheck serve` still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

function say(text, verdict = "") {
  report.textContent = text;
  report.className = verdict;
}

function number(marks = []) {
  const verdictAt = new Map(marks);
  const lines = document.createDocumentFragment();
  script.value.split("\n").forEach((_, place) => {
    const line = lines.appendChild(document.createElement("div"));
    line.textContent = place + 1;
    line.className = verdictAt.get(place + 1) ?? "";
  });
  margin.replaceChildren(lines);
  margin.scrollTop = script.scrollTop;
}

// Until the answer comes, the old verdicts are dimmed, and any answer to an older text is dropped.
function outdate() {
  clearTimeout(timer);
  verdicts.setAttribute("aria-busy", true);
  say("Checking…");
  number();
  return ++edition;
}

async function check() {
  const mine = edition;
  try {
    const answer = await (await ask("/check", { method: "POST", body: script.value })).json();
    if (mine !== edition) return;
    verdicts.innerHTML = answer.html;
    verdicts.setAttribute("aria-busy", false);
    say(answer.status, answer.ok ? "proved" : "refuted");
    number(answer.marks);
  } catch (error) {
    if (mine === edition) say(error.message, "refuted");
  }
}

const chosen = () => menu.selectedOptions[0].text;

async function load() {
  const mine = outdate();
  try {
    const text = sessionStorage.getItem(token + menu.value) ?? (await (await ask("/example")).text());
    if (mine !== edition) return;
    script.value = text;
    number();
    check();
  } catch (error) {
    say(error.message, "refuted");
  }
}

script.oninput = () => {
  outdate();
  timer = setTimeout(check, PAUSE);
  sessionStorage.setItem(token + menu.value, script.value);
};
script.onscroll = () => (margin.scrollTop = script.scrollTop);
menu.onchange = load;
save.onclick = () => {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([script.value]));
  link.download = chosen().split("/").pop().replace(/(\.deriv)?$/, ".deriv");
  link.click();
};
verdicts.onclick = (event) => {
  const line = event.target.closest("aside[data-line]")?.dataset.line;
  if (!line) return;
  const start = script.value.split("\n", line - 1).reduce((total, text) => total + text.length + 1, 0);
  script.focus();
  script.setSelectionRange(start, start);
};
load();
