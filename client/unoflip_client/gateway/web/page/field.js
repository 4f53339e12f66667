// A real text field, laid over the one that the screen draws, so that the phone's keyboard works.

import { find } from "./elements.js";

/** @import { Screen, Send } from "./messages.js" */

const KEYS_FOR_SCREEN = ["Escape", "ArrowUp", "ArrowDown"];

export class Field {
  /**
   * @param {Send} send
   * @param {(key: string) => void} press
   */
  constructor(send, press) {
    this.form = find("#field", HTMLFormElement);
    this.input = find("#field input", HTMLInputElement);
    this.revision = 0;
    this.input.addEventListener("input", () => {
      send({ type: "edit", revision: this.revision, text: this.input.value });
    });
    this.input.addEventListener("keydown", (event) => {
      if (KEYS_FOR_SCREEN.includes(event.key) && !event.isComposing) press(event.key);
    });
    this.form.addEventListener("submit", (event) => {
      event.preventDefault();
      press("Enter");
    });
  }

  /** Put the cursor in the field, and return whether one is open. */
  focus() {
    if (!this.form.hidden) this.input.focus({ preventScroll: true });
    return !this.form.hidden;
  }

  /** @param {Screen} screen */
  show({ field, columns, rows }) {
    this.form.hidden = field === null;
    if (!field) {
      this.input.blur();
      this.revision = 0;
      return;
    }
    const [x, y, width] = field.box;
    const style = this.form.style;
    style.left = `${(100 * x) / columns}%`;
    style.width = `${(100 * width) / columns}%`;
    style.top = `min(${(100 * (y + 0.5)) / rows}% - 22px, 100% - 44px)`;
    if (field.revision === this.revision) return;
    this.revision = field.revision;
    this.input.value = field.text;
    this.input.maxLength = field.longest;
    this.input.setAttribute("aria-label", field.label);
    this.focus();
  }
}
