// Plain mode: a live log, which a screen reader follows, and a line to type.

import { find } from "./elements.js";

/** @import { Lines, Screen, Send } from "./messages.js" */

const MOST_LINES = 1000;

export class Plain {
  /** @param {Send} send */
  constructor(send) {
    const input = find("#command input", HTMLInputElement);
    this.log = find("#log", HTMLElement);
    this.total = 0;
    find("#plain", HTMLElement).hidden = false;
    find("#command", HTMLFormElement).addEventListener("submit", (event) => {
      event.preventDefault();
      send({ type: "command", text: input.value });
      input.value = "";
    });
    input.focus();
  }

  facts() {
    return { width: 1, height: 1 };
  }

  /** @param {Lines | Screen} message */
  show(message) {
    if (message.type !== "lines") return;
    // After a reconnection, the lines that the page has already shouldn't be read out again.
    const known = this.total - (message.total - message.lines.length);
    this.total = message.total;
    for (const line of message.lines.slice(Math.max(known, 0))) {
      this.log.appendChild(document.createElement("p")).textContent = line;
    }
    while (this.log.childElementCount > MOST_LINES) this.log.firstChild?.remove();
    this.log.scrollTop = this.log.scrollHeight;
  }
}
