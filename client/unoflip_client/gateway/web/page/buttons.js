// The buttons. Each has a fixed place, and none changes while a finger is on one.

import { find } from "./elements.js";

/** @import { Button, Screen, Send } from "./messages.js" */

const PLACES = 10;

export class Buttons {
  /** @param {Send} send */
  constructor(send) {
    const pad = find("#buttons", HTMLElement);
    /** @type {Screen | null} */
    this.latest = null;
    this.frame = 0; // whose buttons are in view
    this.shownAt = 0;
    /** @type {Map<number, {place: number}>} What each finger that is down on a button saw. */
    this.fingers = new Map();
    const sight = () => ({ frame: this.frame, secondsShown: (performance.now() - this.shownAt) / 1000 });
    this.places = Array.from({ length: PLACES }, (_, place) => {
      const element = pad.appendChild(document.createElement("button"));
      element.addEventListener("pointerdown", (event) => {
        if (event.button === 0) this.fingers.set(event.pointerId, { ...sight(), place });
      });
      element.addEventListener("pointerup", (event) => {
        const finger = this.fingers.get(event.pointerId);
        const isStillOnIt = element.contains(document.elementFromPoint(event.clientX, event.clientY));
        if (finger?.place === place && isStillOnIt) send({ type: "press", ...finger, touch: event.pointerType !== "mouse" });
      });
      element.addEventListener("click", (event) => {
        const isByKeyboard = event.detail === 0;
        if (isByKeyboard) send({ type: "press", ...sight(), place, touch: false });
      });
      // A button that took the focus would close the phone's keyboard, and catch the next Enter.
      element.addEventListener("mousedown", (event) => event.preventDefault());
      element.addEventListener("contextmenu", (event) => event.preventDefault());
      return element;
    });
    const lift = (/** @type {PointerEvent} */ event) => {
      if (this.fingers.delete(event.pointerId)) this.draw();
    };
    addEventListener("pointerup", lift);
    addEventListener("pointercancel", lift);
    addEventListener("blur", () => {
      this.fingers.clear();
      this.draw();
    });
  }

  /** @param {Screen} screen */
  show(screen) {
    this.latest = screen;
    this.draw();
  }

  draw() {
    const screen = this.latest;
    if (!screen || this.fingers.size) return;
    if (screen.frame !== this.frame) this.shownAt = performance.now();
    this.frame = screen.frame;
    this.places.forEach((element, place) => fill(element, screen.buttons[place] ?? null));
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
