"use strict";

const KEYS = { ArrowLeft: "previous", ArrowRight: "next", Home: "first", End: "last" };
const MILLISECONDS_PER_TURN = 1200;

function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

function drawBoard(board, frame, players) {
  const squares = board.querySelectorAll(".square");
  squares.forEach((square, number) => {
    const label = frame.labels[number] ?? square.dataset.label;
    square.querySelector(".label").dataset.text = label;
    square.title = `Square ${number} ${label}`;
  });
  fitLabels(board);
  const pawns = [...board.querySelectorAll(".pawn")];
  const shared = frame.pawns.length === 1 && players > 1;
  while (pawns.length < frame.pawns.length) {
    const seat = pawns.length;
    const pawn = shared ? element("span", "", "pawn") : element("span", seat, `pawn seat-${seat % 8}`);
    pawns.push(board.appendChild(pawn));
  }
  pawns.forEach((pawn, seat) => {
    const number = frame.pawns[seat];
    pawn.hidden = !squares[number];
    if (pawn.hidden) return;
    pawn.dataset.square = number;
    pawn.style.left = squares[number].style.left;
    pawn.style.top = squares[number].style.top;
    // Pawns on one square fan out, from its top right corner.
    const before = frame.pawns.slice(0, seat).filter((other) => other === number).length;
    const angle = 2 * Math.PI * (before / Math.max(players, 4) - 1 / 8);
    pawn.style.translate = `${65 * Math.cos(angle) - 50}% ${65 * Math.sin(angle) - 50}%`;
  });
}

function drawSeats(rows, frame, before) {
  rows.forEach((row, seat) => {
    const gain = frame.scores[seat] - before.scores[seat];
    row.classList.toggle("acting", seat === frame.seat);
    row.querySelector(".score").textContent = frame.scores[seat];
    row.querySelector(".gain").textContent = gain > 0 ? `+${gain}` : gain < 0 ? `−${-gain}` : "";
    row.querySelector(".note").textContent = frame.notes[seat] ?? "";
  });
}

function drawChances(figure, frame) {
  figure.querySelector(".now").style.left = `${frame.x}%`;
  figure.querySelectorAll(".chance").forEach((label, seat) => {
    label.textContent = frame.chances?.[seat] ?? "";
  });
}

function startStepper(stepper) {
  const find = (selector) => stepper.querySelector(selector);
  const frames = JSON.parse(find("script").textContent);
  const last = frames.length - 1;
  const rows = stepper.querySelectorAll(".seats tbody tr");
  if (find(".board")) find(".board").texts = new Set(frames.flatMap((frame) => Object.values(frame.labels)));
  let turn = 0;
  let timer = null;

  function show(wanted) {
    turn = Math.min(Math.max(wanted, 0), last);
    const frame = frames[turn];
    find("input").value = turn;
    find(".story h3").textContent = frame.heading;
    find(".story ul").replaceChildren(...frame.lines.map((line) => element("li", line)));
    find(".ending").textContent = frame.ending ?? "";
    drawSeats(rows, frame, frames[Math.max(turn - 1, 0)]);
    if (find(".board")) drawBoard(find(".board"), frame, rows.length);
    if (find(".chances")) drawChances(find(".chances"), frame);
    if (turn === last) play(false);
  }

  function play(on) {
    clearInterval(timer);
    if (on && turn === last) show(0);
    timer = on ? setInterval(() => show(turn + 1), MILLISECONDS_PER_TURN) : null;
    find("[data-go=play]").textContent = on ? "Pause" : "Play";
  }

  function jump(wanted) {
    play(false);
    show(wanted);
  }

  function go(where) {
    if (where === "play") play(timer === null);
    else jump({ first: 0, previous: turn - 1, next: turn + 1, last }[where]);
  }

  for (const button of stepper.querySelectorAll("[data-go]")) {
    button.addEventListener("click", () => go(button.dataset.go));
  }
  for (const button of stepper.querySelectorAll("[data-turn]")) {
    button.addEventListener("click", () => jump(Number(button.dataset.turn)));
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
    go(KEYS[event.key]);
  });
  show(0);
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
