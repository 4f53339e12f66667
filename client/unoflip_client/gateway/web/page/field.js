// A real text field, among the buttons, so that the phone's keyboard and input methods work.

import { find } from "./elements.js";

/** @import { OpenField, Send } from "./messages.js" */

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

  /** @param {OpenField | null} field */
  show(field) {
    this.form.hidden = field === null;
    find("#full", HTMLElement).classList.toggle("typing", field !== null);
    if (!field) {
      this.input.blur();
      this.revision = 0;
      return;
    }
    if (field.revision === this.revision) return;
    this.revision = field.revision;
    this.input.value = field.text;
    this.input.maxLength = field.longest;
    this.input.placeholder = field.label;
    this.input.autocapitalize = field.keepsCase ? "none" : "sentences";
    this.input.setAttribute("aria-label", field.label);
    this.focus();
  }
}
