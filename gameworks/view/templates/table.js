"use strict";

// Makes the picks of a table tappable. A tap becomes a "pick" event, with the actions to take.
const gameworksTable = (() => {
  const TAPPABLE = "[data-action], [data-several], [data-confirm]";
  const all = (root, selector) => [...root.querySelectorAll(selector)];
  const picked = (table) => all(table, "[data-several][aria-pressed=true]");

  function toggle(table, thing) {
    const confirm = table.querySelector("[data-confirm]");
    const isOn = thing.getAttribute("aria-pressed") === "true";
    if (!isOn && picked(table).length >= Number(confirm.dataset.most)) return;
    thing.setAttribute("aria-pressed", !isOn);
    confirm.querySelector("span").textContent = picked(table).length;
    confirm.disabled = picked(table).length < Number(confirm.dataset.least);
  }

  function actionsOfSeveral(table, confirm) {
    const things = picked(table).sort((one, other) => one.dataset.pick - other.dataset.pick);
    const closing = JSON.parse(confirm.dataset.closing);
    if (closing !== null) return [...things.map((thing) => Number(thing.dataset.several)), closing];
    const picks = String(things.map((thing) => thing.dataset.pick));
    return [JSON.parse(confirm.dataset.sets).find(([set]) => String(set) === picks)[1]];
  }

  function tap(thing) {
    const table = thing.closest(".gw");
    if (!table || thing.closest("[aria-busy=true]")) return;
    if ("several" in thing.dataset) return toggle(table, thing);
    const isConfirm = "confirm" in thing.dataset;
    const actions = isConfirm ? actionsOfSeveral(table, thing) : [Number(thing.dataset.action)];
    thing.dispatchEvent(new CustomEvent("pick", { bubbles: true, detail: { actions } }));
  }

  // A finger cannot hover, so a tap on a small card or place says what it is.
  function describe(thing) {
    document.querySelector(".gw-tip")?.remove();
    const textContent = thing?.title ?? thing?.querySelector("title").textContent;
    const tip = Object.assign(document.createElement("p"), { className: "gw-tip", textContent });
    thing?.closest(".gw").querySelector(".gw-side").prepend(tip);
  }

  addEventListener("resize", () => {
    all(document, ".gw-story").forEach((story) => (story.scrollTop = story.scrollHeight));
  });

  let usesKeys = false;
  document.addEventListener("keydown", () => (usesKeys = true));
  document.addEventListener("pointerdown", () => (usesKeys = false));

  document.addEventListener("click", (event) => {
    const thing = event.target.closest(TAPPABLE);
    describe(thing ? null : event.target.closest(".gw-card, .gw-place"));
    if (thing) tap(thing);
    else if (event.target.matches(".gw-zoom")) event.target.closest(".gw").parentElement.classList.toggle("gw-zoomed");
  });

  // Enter and Space press a place of the board, and the arrows go from one pick to the next.
  document.addEventListener("keydown", (event) => {
    const table = event.target.closest?.(".gw");
    if (!table || event.altKey || event.ctrlKey || event.metaKey) return;
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const things = all(table, TAPPABLE).filter((thing) => !thing.disabled);
    if (step && things.length) {
      things.at((Math.max(things.indexOf(event.target), -(step > 0)) + step) % things.length).focus();
      event.preventDefault();
    } else if (["Enter", " "].includes(event.key) && event.target.matches("g[role=button]")) {
      tap(event.target);
      event.preventDefault();
    }
  });

  // What each zone, place and score shows, by a key that stays the same from one step to the next.
  function contents(container) {
    return all(container, "[data-zone], [data-place], .gw-score").map((element) => {
      const area = element.closest("[data-area]").dataset.area;
      const { zone, place } = element.dataset;
      const text = (element.querySelector("title") ?? element).textContent;
      return { element, key: `${area} ${zone} ${place}`, text };
    });
  }

  // Swaps the HTML. Folded parts stay as they were, and what has changed lights up for a moment.
  function swap(container, html) {
    const before = new Map(contents(container).map(({ key, text }) => [key, text]));
    const isOpen = container.querySelector("details[open]") !== null;
    const scrolled = all(container, ".gw-board").map((board) => board.scrollLeft);
    container.innerHTML = html;
    all(container, "details").forEach((each) => (each.open = isOpen));
    all(container, ".gw-board").forEach((board, number) => (board.scrollLeft = scrolled[number] ?? 0));
    for (const { element, key, text } of contents(container)) {
      const isLit = element.matches(".gw-lit") || element.querySelector(".gw-lit");
      element.classList.toggle("gw-changed", !isLit && before.has(key) && before.get(key) !== text);
    }
  }

  // A screen reader reads a live region only if it was there before its text changed.
  function announce(container, text) {
    if (!container.announcer) {
      container.announcer = Object.assign(document.createElement("p"), { className: "gw-said" });
      container.announcer.setAttribute("role", "status");
      container.after(container.announcer);
    }
    if (container.announcer.textContent !== text) container.announcer.textContent = text;
  }

  function bringPicksIntoView(container) {
    const lit = all(container, ".gw-table .gw-lit");
    const side = container.querySelector(".gw-side").getBoundingClientRect();
    const covered = side.width > innerWidth / 2 ? side.height : 0;
    const boxes = lit.map((thing) => thing.getBoundingClientRect());
    if (!lit.length || boxes.every((box) => box.top >= 0 && box.bottom <= innerHeight - covered)) return;
    const [top, bottom] = [Math.min(...boxes.map((b) => b.top)), Math.max(...boxes.map((b) => b.bottom))];
    scrollBy(0, Math.min(top - 40, Math.max(bottom + 16 - innerHeight + covered, 0)));
  }

  function show(container, html) {
    const hadFocus = container.contains(document.activeElement) || document.activeElement === document.body;
    swap(container, html);
    container.removeAttribute("aria-busy");
    const story = container.querySelector(".gw-story");
    const asked = container.querySelector("#gw-asked");
    story.scrollTop = story.scrollHeight;
    const said = [...all(story, ".gw-fresh"), asked].filter(Boolean);
    announce(container, said.map((each) => each.textContent).join(" "));
    if (hadFocus && usesKeys) (container.querySelector(TAPPABLE) ?? asked)?.focus({ preventScroll: true });
    bringPicksIntoView(container);
  }

  // Marks the things that some actions would pick, or else the button that ends the pick.
  function hint(container, actions) {
    all(container, ".hinted").forEach((each) => each.classList.remove("hinted"));
    const confirm = container.querySelector("[data-confirm]");
    const set = confirm && JSON.parse(confirm.dataset.sets).find(([, each]) => each === actions[0]);
    const selectors = set
      ? set[0].map((pick) => `[data-pick="${pick}"]`)
      : actions.map((action) => `[data-action="${action}"], [data-several="${action}"]`);
    for (const selector of selectors) {
      all(container, selector).find((each) => !each.matches(".hinted"))?.classList.add("hinted");
    }
    if (!container.querySelector(".hinted")) confirm?.classList.add("hinted");
  }

  return { show, swap, hint };
})();
window.gameworksTable = gameworksTable;
