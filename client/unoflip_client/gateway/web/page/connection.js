// The socket to the gateway. Losing it is normal, so it is opened again whenever it is wanted.

import { isTouchScreen } from "./elements.js";

/** @import { Message } from "./messages.js" */

const RETRY_MS = 500;
const PING_MS = 2000;
const SILENCE_MS = 4000; // for an answer, before the socket is given up
const PATIENCE_MS = 1500; // before the guest is told that the host is out of reach

export class Connection {
  /**
   * @param {(message: Message) => void} receive
   * @param {() => void} outOfReach
   */
  constructor(receive, outOfReach) {
    this.receive = receive;
    this.outOfReach = outOfReach;
    this.isWanted = false;
    /** @type {WebSocket | null} */
    this.socket = null;
    this.hasEntered = false;
    this.silence = 0; // timers
    this.patience = 0;
    setInterval(() => this.ping(), PING_MS);
    document.addEventListener("visibilitychange", () => {
      // A locked phone's socket may linger, with nobody to see what comes.
      if (document.hidden && isTouchScreen) this.drop();
      else this.open();
    });
  }

  start() {
    this.isWanted = true;
    this.open();
  }

  stop() {
    this.isWanted = false;
    this.drop();
  }

  /**
   * Send a socket's first message, which nothing may come before.
   * @param {object} message
   */
  enter(message) {
    this.hasEntered = true;
    this.send(message);
  }

  /** @param {object} message */
  send(message) {
    if (this.hasEntered) this.socket?.send(JSON.stringify(message));
  }

  open() {
    // A hidden tab waits, or it could take the seat from the tab that is in use.
    if (this.socket || !this.isWanted || document.hidden) return;
    const socket = (this.socket = new WebSocket(`ws://${location.host}/socket`));
    socket.onclose = () => this.retry();
    socket.onmessage = (event) => {
      this.stopTimers();
      this.receive(JSON.parse(event.data));
    };
    this.patience ||= setTimeout(this.outOfReach, PATIENCE_MS);
    this.expectAnswer();
  }

  ping() {
    if (!this.hasEntered) return;
    this.send({ type: "ping" });
    this.expectAnswer();
  }

  expectAnswer() {
    this.silence ||= setTimeout(() => this.retry(), SILENCE_MS);
  }

  retry() {
    this.closeSocket();
    if (!this.isWanted || document.hidden) return;
    this.patience ||= setTimeout(this.outOfReach, PATIENCE_MS);
    setTimeout(() => this.openOnceThere(), RETRY_MS);
  }

  /** Firefox waits ever longer between sockets that fail, so a plain request goes first. */
  async openOnceThere() {
    if (this.socket || !this.isWanted || document.hidden) return;
    const request = new AbortController();
    setTimeout(() => request.abort(), PATIENCE_MS);
    try {
      await fetch("icon.svg", { cache: "no-store", signal: request.signal });
      this.open();
    } catch {
      if (!this.socket) this.retry();
    }
  }

  drop() {
    this.closeSocket();
    this.stopTimers();
  }

  closeSocket() {
    clearTimeout(this.silence);
    this.silence = 0;
    this.hasEntered = false;
    if (!this.socket) return;
    this.socket.onclose = this.socket.onmessage = null;
    this.socket.close();
    this.socket = null;
  }

  stopTimers() {
    clearTimeout(this.silence);
    clearTimeout(this.patience);
    this.silence = this.patience = 0;
  }
}
