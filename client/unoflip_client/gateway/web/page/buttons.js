// The buttons. Each has a fixed place, and none changes while a finger is on one.

import { find } from "./elements.js";

/** @import { Button, Send } from "./messages.js" */

const PLACES = 10;

export class Buttons {
  /**
   * @param {Send} send
   * @param {() => object} sight
   */
  constructor(send, sight) {
    const pad = find("#buttons", HTMLElement);
    /** @type {(Button | null)[]} */
    this.latest = [];
    /** @type {object | null} What was in view when the finger came down, while it is down. */
    this.touched = null;
    this.places = Array.from({ length: PLACES }, (_, place) => {
      const element = pad.appendChild(document.createElement("button"));
      element.addEventListener("pointerdown", () => (this.touched = sight()));
      element.addEventListener("pointerup", (event) => {
        const under = document.elementFromPoint(event.clientX, event.clientY);
        if (this.touched && element.contains(under)) send({ type: "press", ...this.touched, place });
      });
      element.addEventListener("click", (event) => {
        const isByKeyboard = event.detail === 0;
        if (isByKeyboard) send({ type: "press", ...sight(), place });
      });
      return element;
    });
    // A button that took the focus would close the phone's keyboard, and catch the next Enter.
    pad.addEventListener("mousedown", (event) => event.preventDefault());
    pad.addEventListener("contextmenu", (event) => event.preventDefault());
    for (const lifted of ["pointerup", "pointercancel", "blur"]) {
      addEventListener(lifted, () => {
        this.touched = null;
        this.show(this.latest);
      });
    }
  }

  /** @param {(Button | null)[]} buttons */
  show(buttons) {
    this.latest = buttons;
    if (this.touched) return;
    this.places.forEach((element, place) => fill(element, buttons[place] ?? null));
  }
}

/**
 * @param {HTMLButtonElement} element
 * @param {Button | null} button
 */
function fill(element, button) {
  const description = JSON.stringify(button);
  if (element.dataset.shows === description) return;
  element.dataset.shows = description;
  element.replaceChildren();
  if (!button) return;
  const key = document.createElement("kbd");
  key.textContent = button.key;
  element.append(button.label, key);
  [element.style.color, element.style.background] = button.look;
}
