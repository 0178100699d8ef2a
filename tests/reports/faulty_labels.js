// The labels that are clipped, and the words that are broken over two lines.
(() => {
  const faults = [];
  for (const label of document.querySelectorAll(".board .label")) {
    const spills = label.scrollWidth > label.clientWidth || label.scrollHeight > label.clientHeight + 1;
    if (label.offsetWidth && spills) faults.push(label.textContent);
  }
  for (const text of document.querySelectorAll(".chart text, .scale span")) {
    const box = text.getBoundingClientRect();
    if (box.left < 0 || box.right > innerWidth) faults.push(text.textContent);
  }
  const texts = document.createTreeWalker(document.querySelector("main"), NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode;
    if (node.parentElement.closest("pre, script, svg")) continue;
    for (const word of node.data.matchAll(/[\p{Script=Latin}\p{Script=Cyrillic}]+/gu)) {
      const range = new Range();
      range.setStart(node, word.index);
      range.setEnd(node, word.index + word[0].length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) faults.push(word[0]);
    }
  }
  return faults;
})()
