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

  /** @param {object} message */
  send(message) {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(message));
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
    if (this.socket?.readyState !== WebSocket.OPEN) return;
    this.send({ type: "ping" });
    this.expectAnswer();
  }

  expectAnswer() {
    this.silence ||= setTimeout(() => this.retry(), SILENCE_MS);
  }

  retry() {
    this.closeSocket();
    setTimeout(() => this.open(), RETRY_MS);
  }

  drop() {
    this.closeSocket();
    this.stopTimers();
  }

  closeSocket() {
    clearTimeout(this.silence);
    this.silence = 0;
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
