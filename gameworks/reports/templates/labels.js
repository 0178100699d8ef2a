"use strict";

const SMALLEST_PIXELS = 8;

// A label that cannot be made to fit its square gives way to a short key, listed under the board.
function fitLabels(board) {
  if (!board.offsetWidth) return;
  const keys = (board.keys ??= new Map());
  const listed = new Set();
  for (const label of board.querySelectorAll(".label")) {
    const text = (label.dataset.text ??= label.textContent);
    const spills = () => label.scrollWidth > label.clientWidth || label.scrollHeight > label.clientHeight + 1;
    label.textContent = text;
    label.style.fontSize = "";
    for (let size = parseFloat(getComputedStyle(label).fontSize); spills() && size > SMALLEST_PIXELS; ) {
      size = Math.max(size - 1, SMALLEST_PIXELS);
      label.style.fontSize = `${size}px`;
    }
    if (!text || !spills()) continue;
    if (!keys.has(text)) keys.set(text, newKey(text, [...keys.values()]));
    label.textContent = keys.get(text);
    if (spills()) label.textContent = "";
    listed.add(label.textContent ? `${label.textContent}: ${text}` : `${label.parentNode.querySelector(".number").textContent}: ${text}`);
  }
  board.nextElementSibling.textContent = [...listed].sort().join(" · ");
}

function newKey(text, taken) {
  const [first, ...rest] = Array.from(new Intl.Segmenter().segment(text), (part) => part.segment);
  const keys = rest.filter((letter) => letter.trim()).map((letter) => first + letter);
  return keys.find((key) => !taken.includes(key)) ?? `#${taken.length}`;
}

const resized = new ResizeObserver((entries) => entries.forEach((entry) => fitLabels(entry.target)));
document.querySelectorAll(".board").forEach((board) => resized.observe(board));

addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((each) => (each.open = true)));
