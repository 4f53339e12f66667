// The full screen: it shows each frame, and reports what the guest does and on which frame.

import { Buttons } from "./buttons.js";
import { find, isTouchScreen } from "./elements.js";
import { Field } from "./field.js";
import { Grid } from "./grid.js";

/** @import { Lines, Screen, Send } from "./messages.js" */

const TAP_PIXELS = 14; // a finger that moves further is swiping
const SWIPE_PIXELS = 40; // for one step of scrolling
const KEPT_BY_BROWSER = /^(Tab|F\d+)$/;

export class FullScreen {
  /** @param {Send} send */
  constructor(send) {
    find("#full", HTMLElement).hidden = false;
    this.send = send;
    this.frame = 0;
    this.shownAt = 0;
    this.canvas = find("canvas", HTMLCanvasElement);
    this.grid = new Grid(this.canvas);
    this.buttons = new Buttons(send);
    this.field = new Field(send, (key) => this.press(key));
    this.followSize();
    this.followPointer();
    addEventListener("keydown", (event) => this.onKey(event));
  }

  facts() {
    return { ...this.size(), touch: isTouchScreen };
  }

  size() {
    const { clientWidth, clientHeight } = this.canvas;
    return { width: Math.max(clientWidth, 1), height: Math.max(clientHeight, 1) };
  }

  /** The frame in view, and how long the guest has had to see it. */
  sight() {
    return { frame: this.frame, secondsShown: (performance.now() - this.shownAt) / 1000 };
  }

  /** @param {Screen | Lines} screen */
  show(screen) {
    if (screen.type !== "screen") return;
    this.frame = screen.frame;
    this.shownAt = performance.now();
    const [ink, paper] = screen.look;
    document.documentElement.style.setProperty("--ink", ink);
    document.documentElement.style.setProperty("--paper", paper);
    this.grid.show(screen);
    this.buttons.show(screen);
    this.field.show(screen.field);
  }

  /** @param {string} key */
  press(key) {
    this.send({ type: "keystroke", ...this.sight(), key });
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    const isForButton = event.target !== document.body && ["Enter", " "].includes(event.key);
    const isForField = event.target instanceof HTMLInputElement;
    if (isShortcut || isForButton || isForField || KEPT_BY_BROWSER.test(event.key)) return;
    if (this.field.focus()) return; // what was meant for the field goes into it
    event.preventDefault();
    this.press(event.key);
  }

  followSize() {
    new ResizeObserver(() => {
      if (document.body.className === "over") return; // no frame will come for the new size
      this.grid.drawAll();
      this.send({ type: "resize", ...this.size() });
    }).observe(this.canvas);
    // An iPhone's keyboard covers the page without making it smaller.
    const view = visualViewport;
    const fit = () => {
      if (!view || view.scale > 1) return;
      document.body.style.height = `${view.height}px`;
      document.body.style.top = `${view.offsetTop}px`;
    };
    view?.addEventListener("resize", fit);
    view?.addEventListener("scroll", fit);
    addEventListener("gesturestart", (event) => event.preventDefault()); // Safari's pinch
  }

  /** A tap is for what was under the finger when it came down. */
  followPointer() {
    const canvas = this.canvas;
    /** @type {Map<number, {tap: object | null, x: number, y: number}>} */
    const fingers = new Map();
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      const cell = this.grid.cellAt(event.offsetX, event.offsetY);
      const tap = { type: "tap", ...this.sight(), ...cell, touch: event.pointerType !== "mouse" };
      fingers.set(event.pointerId, { tap, x: event.clientX, y: event.clientY });
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      const finger = fingers.get(event.pointerId);
      if (!finger) return;
      const down = event.clientY - finger.y;
      if (Math.hypot(event.clientX - finger.x, down) > TAP_PIXELS) finger.tap = null;
      if (Math.abs(down) < SWIPE_PIXELS) return;
      finger.y = event.clientY;
      this.send({ type: "swipe", step: -Math.sign(down) });
    });
    canvas.addEventListener("pointerup", (event) => {
      const tap = fingers.get(event.pointerId)?.tap;
      if (tap) this.send(tap);
      fingers.delete(event.pointerId);
    });
    canvas.addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));
    canvas.addEventListener("click", () => this.field.focus());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    let rolled = 0;
    const roll = (/** @type {WheelEvent} */ event) => {
      rolled += event.deltaY;
      if (Math.abs(rolled) < SWIPE_PIXELS) return;
      this.send({ type: "swipe", step: Math.sign(rolled) });
      rolled = 0;
    };
    canvas.addEventListener("wheel", roll, { passive: true });
  }
}
