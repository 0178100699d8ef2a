// The page around the table. It posts commands, and shows each screen that the server sends.
(() => {
  const RETRY_MS = 1000;
  const SILENCE_MS = 25000; // the server says something every ten seconds
  const DOUBLE_TAP_MS = 350;
  const MESSAGE_MS = 6000;
  const OFFLINE = "The server does not answer. No move is lost, and this page keeps trying.";

  const link = location.pathname;
  const [table, status, message] = ["table", "status", "message"].map(byId);
  let screen = null;
  let events = null;
  let reconnecting = null;
  let clearing = null;
  let lastTap = { time: -Infinity };
  let commandTap = null;

  function byId(id) {
    return document.getElementById(id);
  }

  function say(text, stays = false) {
    message.textContent = text;
    clearTimeout(clearing);
    if (!stays) clearing = setTimeout(() => (message.textContent = ""), MESSAGE_MS);
  }

  function show(next) {
    const last = screen;
    screen = next;
    if (next.table !== last?.table || next.step !== last.step) {
      if (next.table) gameworksTable.show(table, next.table);
      else table.replaceChildren();
    }
    if (next.hint.length) gameworksTable.hint(table, next.hint);
    if (next.status !== last?.status) {
      const hadFocus = status.contains(document.activeElement);
      status.innerHTML = next.status;
      if (hadFocus || !next.table) status.querySelector("button")?.focus();
    }
    byId("title").textContent = next.title;
    document.title = next.is_asked ? `Your move: ${next.title}` : next.title;
    byId("hint").disabled = !next.is_asked;
    byId("undo").disabled = !next.can_undo;
    byId("flag").disabled = byId("more").disabled = !next.name;
    document.body.dataset.step = next.step;
  }

  function connectAfter(milliseconds) {
    clearTimeout(reconnecting);
    reconnecting = setTimeout(connect, milliseconds);
  }

  function connect() {
    events?.close();
    // A browser allows six connections to a server, and a hidden page is nobody's thinking time.
    if (document.hidden) return;
    events = new EventSource(`${link}/events`);
    connectAfter(SILENCE_MS);
    events.addEventListener("alive", () => connectAfter(SILENCE_MS));
    events.onmessage = (event) => {
      connectAfter(SILENCE_MS);
      if (message.dataset.offline) say("");
      delete message.dataset.offline;
      show(JSON.parse(event.data));
    };
    events.onerror = () => {
      const wasRefused = events.readyState === EventSource.CLOSED;
      events.close();
      message.dataset.offline = "yes";
      say(wasRefused ? "The server refuses this link. Reload the page to see why." : OFFLINE, true);
      connectAfter(RETRY_MS);
    };
  }

  // Returns the server's refusal, if any. Sending again is safe, as a command counts only once.
  async function post(command, body) {
    const request = { method: "POST", body: JSON.stringify({ step: screen.step, ...body }) };
    for (let tries = 0; ; tries++) {
      const response = await fetch(`${link}/${command}`, request).catch(() => null);
      if (response?.ok || (response?.status === 409 && tries)) return "";
      if (response) return response.text();
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  // The answer to a first tap can come before the second, which would then hit the next question.
  function isSecondTap(tap) {
    const distance = Math.hypot(tap.x - commandTap?.x, tap.y - commandTap?.y);
    const isQuick = tap.time - commandTap?.time < DOUBLE_TAP_MS;
    return lastTap === commandTap && distance < 24 && (isQuick || tap.count === 2);
  }

  document.addEventListener(
    "click",
    (event) => {
      const tap = { time: event.timeStamp, x: event.clientX, y: event.clientY, count: event.detail };
      if (tap.count && isSecondTap(tap)) {
        event.stopPropagation();
        event.preventDefault();
      }
      lastTap = tap;
    },
    true,
  );
  document.addEventListener(
    "keydown",
    (event) => {
      const isPress = event.key === "Enter" || event.key === " ";
      if (event.repeat && isPress && !event.target.matches("input, textarea")) {
        event.stopPropagation();
        event.preventDefault();
      }
    },
    true,
  );

  table.addEventListener("pick", async (event) => {
    commandTap = lastTap;
    table.setAttribute("aria-busy", "true");
    const { step } = screen;
    const refusal = await post("pick", { actions: event.detail.actions });
    if (refusal) {
      table.removeAttribute("aria-busy");
      say(refusal);
    }
    // The next screen should be on its way. If it does not come, the connection is dead.
    if (screen.step === step) connectAfter(3 * RETRY_MS);
  });

  document.addEventListener("click", async (event) => {
    const button = event.target.closest("button");
    if (!button || !screen) return;
    const { command, opens, closes } = button.dataset;
    if (opens) {
      byId("name").value = screen.name;
      byId(opens).showModal();
    }
    if (closes !== undefined) button.closest("dialog").close();
    if (command) {
      commandTap = lastTap;
      if (command === "new-game") say("Setting up…", true);
      const refusal = await post(command, {});
      say(refusal, command === "new-game");
    }
  });

  document.addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = event.target;
    const refusal = await post(form.dataset.sends, { text: form.elements.text.value });
    form.querySelector("[role=alert]").textContent = refusal;
    if (refusal) return;
    form.reset();
    form.closest("dialog").close();
    say(form.dataset.thanks ?? "");
  });

  message.addEventListener("click", () => say(""));
  document.addEventListener("visibilitychange", connect);
  connect();
})();
