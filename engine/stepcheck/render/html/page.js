"use strict";
// Reveals the steps one at a time. Without this script, the whole page is shown.
(() => {
  const beats = [...document.querySelectorAll(".beat")];
  const steps = beats.filter((beat) => beat.classList.contains("step"));
  const [controls, back, next, all, place] = ["controls", "back", "next", "all", "place"].map((id) =>
    document.getElementById(id),
  );
  if (!steps.length) return;
  let shown = 0;

  function reveal(count) {
    shown = Math.max(0, Math.min(count, steps.length));
    let later = false;
    for (const beat of beats) {
      later ||= beat === steps[shown];
      beat.classList.toggle("later", later);
      beat.classList.toggle("waiting", beat === steps[shown]);
      beat.classList.toggle("current", beat === steps[shown - 1]);
    }
    back.setAttribute("aria-disabled", shown === 0);
    next.setAttribute("aria-disabled", shown === steps.length);
    all.textContent = shown === steps.length ? "Start over" : "Show all";
    place.textContent = `${shown} of ${steps.length}`;
  }

  function move(by) {
    reveal(shown + by);
    (steps[shown - 1] ?? steps[0]).scrollIntoView({ block: "center" });
  }

  function revealTarget() {
    const target = document.getElementById(location.hash.slice(1));
    if (!target?.classList.contains("later")) return;
    reveal(beats.slice(0, beats.indexOf(target) + 1).filter((beat) => steps.includes(beat)).length);
    target.scrollIntoView();
  }

  const keys = {
    ArrowRight: () => move(1),
    ArrowLeft: () => move(-1),
    Home: () => reveal(0),
    End: () => reveal(steps.length),
  };
  addEventListener("keydown", (event) => {
    const spaced = event.key === " " && event.target === document.body && shown < steps.length;
    const action = keys[spaced ? "ArrowRight" : event.key];
    if (!action || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    if (spaced || event.key.startsWith("Arrow")) event.preventDefault();
    action();
  });
  addEventListener("click", (event) => {
    if (!event.target.closest(".waiting")) return;
    event.preventDefault();
    reveal(shown + 1);
  });
  addEventListener("hashchange", revealTarget);
  back.onclick = keys.ArrowLeft;
  next.onclick = keys.ArrowRight;
  all.onclick = () => reveal(shown === steps.length ? 0 : steps.length);

  controls.hidden = false;
  reveal(0);
  revealTarget();
})();
