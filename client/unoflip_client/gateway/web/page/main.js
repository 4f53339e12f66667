// The page is a display for the game's own screens, which run on the host. It knows no rule.

import { ring } from "./bell.js";
import { Connection } from "./connection.js";
import { find } from "./elements.js";
import { FullScreen } from "./full-screen.js";
import { Plain } from "./plain.js";

/** @import { End, Message, Send } from "./messages.js" */

const wishes = new URLSearchParams(location.hash.slice(1));
const watch = wishes.has("watch");
const plain = wishes.has("plain");
const modes = [...wishes.keys()].filter((name) => name === "watch" || name === "plain");
const code = wishes.get("code")?.match(/^[0-9A-Z]{1,32}$/)?.[0] ?? null;
const status = find("#status", HTMLElement);

/** @type {Send} */
const send = (message) => connection.send(message);
const front = plain ? new Plain(send) : new FullScreen(send);
const connection = new Connection(receive, showOutOfReach);
const keyOfThisTab = randomKey();
let lastWords = "";

function randomKey() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/**
 * The key that opens this browser's seat in a game. A spectator has no seat to share.
 * @param {string} game
 */
function keyFor(game) {
  if (watch) return keyOfThisTab;
  try {
    const key = localStorage.getItem(game) ?? keyOfThisTab;
    localStorage.setItem(game, key);
    return key;
  } catch {
    return keyOfThisTab; // storage is turned off, so the seat lasts as long as the tab
  }
}

/** @param {Message} message */
function receive(message) {
  switch (message.type) {
    case "game":
      connection.enter({ type: "enter", key: keyFor(message.id), watch, plain, code, ...front.facts() });
      break;
    case "screen":
    case "lines":
      status.hidden = true;
      document.body.className = "";
      lastWords = "";
      document.title = message.title;
      front.show(message);
      break;
    case "bell":
      ring();
      break;
    case "end":
      finish(message);
  }
}

/** @param {End} end */
function finish(end) {
  lastWords = end.lines.join("\n");
  if (end.then === "stay") document.body.className = "over";
  else showStatus(end.then);
  if (end.then === "wait") return;
  connection.stop();
  if (end.then === "go") {
    const fragment = end.code ? [...modes, `code=${end.code}`] : modes;
    location.replace(`${end.address}/#${fragment.join("&")}`);
  }
}

function showOutOfReach() {
  showStatus("wait");
}

/** @param {End["then"]} then */
function showStatus(then) {
  if (document.activeElement instanceof HTMLInputElement) document.activeElement.blur();
  find("#last-words", HTMLElement).textContent = lastWords;
  find("#out-of-reach", HTMLElement).hidden = lastWords !== "";
  find("#waiting", HTMLElement).hidden = then !== "wait";
  document.body.className = "cut-off";
  find("#again", HTMLElement).hidden = then !== "ask";
  document.title = "UNO Flip";
  status.hidden = false;
}

// A seat's code must not stay where it can be seen, bookmarked or shared.
if (wishes.has("code")) history.replaceState(null, "", `#${modes.join("&")}`);
const toPlain = find("#to-plain", HTMLAnchorElement);
toPlain.hidden = plain;
toPlain.hash = [...modes, "plain"].join("&");
addEventListener("hashchange", () => location.reload());
find("#again", HTMLElement).addEventListener("click", () => connection.start());
connection.start();
