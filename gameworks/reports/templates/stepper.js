"use strict";

const KEYS = { ArrowLeft: "previous", ArrowRight: "next", Home: "first", End: "last" };
const MILLISECONDS_PER_STEP = 900;
const address = new URLSearchParams(location.hash.slice(1));

// A page inside a notebook has no address of its own.
function keepInAddress(values) {
  if (location.protocol !== "about:") history.replaceState(null, "", `#${new URLSearchParams(values)}`);
}

function tableAt({ rows, parts, steps }, step) {
  const shown = Object.assign([], ...steps.slice(0, step + 1).map(({ changes }) => changes));
  return shown.slice(0, steps[step].size).flatMap((part) => parts[part].map((row) => rows[row])).join("\n");
}

// The lines of the turn so far. Those that this step adds are marked.
function storyOf(lines, step, before) {
  const heading = lines.findLastIndex(([kind], number) => kind === "turn" && number <= step.line);
  const paragraphs = lines.slice(heading, step.line + 1).map(([kind, words], offset) => {
    const fresh = heading + offset > (before?.line ?? -1) ? " gw-fresh" : "";
    return `<p class="gw-line-${kind}${fresh}">${words}</p>`;
  });
  return paragraphs.join("");
}

function drawChances(figure, step) {
  figure.querySelector(".now").style.left = `${step.x}%`;
  figure.querySelectorAll(".chance").forEach((label, seat) => {
    label.textContent = step.chances[seat];
  });
}

function startStepper(stepper) {
  const find = (selector) => stepper.querySelector(selector);
  const data = JSON.parse(find("script").textContent);
  const { lines, steps } = data;
  const last = steps.length - 1;
  const game = stepper.parentElement.id.replace("game-", "");
  const turnEnds = [...steps.keys()].filter((n) => lines[steps[n].line + 1]?.[0] === "turn");
  let now = 0;
  let timer = null;

  function draw(wanted) {
    now = Math.min(Math.max(wanted, 0), last);
    find("input").value = now;
    gameworksTable.swap(find(".things"), tableAt(data, now));
    find(".gw-story").innerHTML = storyOf(lines, steps[now], steps[now - 1]);
    find(".gw-story").scrollTop = find(".gw-story").scrollHeight;
    if (find(".chances")) drawChances(find(".chances"), steps[now]);
  }

  function show(wanted) {
    draw(wanted);
    keepInAddress(game ? { game, step: now } : { step: now });
    if (now === last) play(false);
  }

  function play(on) {
    clearInterval(timer);
    if (on && now === last) show(0);
    timer = on ? setInterval(() => show(now + 1), MILLISECONDS_PER_STEP) : null;
    find("[data-go=play]").textContent = on ? "Pause" : "Play";
  }

  function jump(wanted) {
    play(false);
    show(wanted);
  }

  function go(where) {
    const previousTurn = turnEnds.findLast((end) => end < now) ?? 0;
    const nextTurn = turnEnds.find((end) => end > now) ?? last;
    if (where === "play") play(timer === null);
    else jump({ first: 0, previousTurn, previous: now - 1, next: now + 1, nextTurn, last }[where]);
  }

  for (const button of stepper.querySelectorAll("[data-go]")) {
    button.addEventListener("click", () => go(button.dataset.go));
  }
  for (const button of stepper.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => {
      jump(Number(button.dataset.step));
      find(".gw").scrollIntoView({ block: "nearest" });
    });
  }
  find("input").addEventListener("input", (event) => jump(event.target.valueAsNumber));
  // The arrows work from anywhere but a table that scrolls. Home and End also scroll a report.
  const section = stepper.closest("section") ?? document;
  document.addEventListener("keydown", (event) => {
    const modified = event.altKey || event.ctrlKey || event.metaKey;
    if (!(event.key in KEYS) || modified || stepper.closest("[hidden]")) return;
    const isArrow = event.key.startsWith("Arrow") && !event.target.closest(".grid");
    if (!isArrow && !section.contains(event.target)) return;
    event.preventDefault();
    go(KEYS[event.key] + (isArrow && event.shiftKey ? "Turn" : ""));
  });
  const stepIn = (given) => ((given.get("game") ?? "") === game ? parseInt(given.get("step")) : NaN);
  addEventListener("hashchange", () => {
    const step = stepIn(new URLSearchParams(location.hash.slice(1)));
    if (step >= 0) jump(step);
  });
  draw(stepIn(address) || 0);
}

document.querySelectorAll(".stepper").forEach(startStepper);

const tabs = document.querySelectorAll(".tabs button");
for (const chosen of tabs) {
  chosen.addEventListener("click", () => {
    for (const tab of tabs) {
      tab.setAttribute("aria-pressed", tab === chosen);
      document.getElementById(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
    }
  });
}
const named = [...tabs].find((tab) => tab.getAttribute("aria-controls") === `game-${address.get("game")}`);
named?.click();
named?.scrollIntoView();
