// The screens' blocks, lines and signs, drawn as shapes. Phones' fonts lack some, leave gaps
// between others, and turn a few into emoji.

/** @typedef {{left: number, top: number, width: number, height: number, line: number}} Cell */

/** @type {Record<string, number[]>} Left, top, right and bottom, as shares of the cell. */
const BLOCKS = {
  "█": [0, 0, 1, 1],
  "▀": [0, 0, 1, 0.5],
  "▄": [0, 0.5, 1, 1],
  "▌": [0, 0, 0.5, 1],
  "▐": [0.5, 0, 1, 1],
};

/** @type {Record<string, string>} The arms that reach out from the cell's middle. */
const LINES = { "─": "lr", "│": "ud", "┌": "rd", "┐": "ld", "└": "ru", "┘": "lu", "├": "udr", "┬": "lrd" };

/** @type {Record<string, string>} Double lines are drawn as thick ones. */
const THICK_LINES = { "═": "lr", "║": "ud", "╔": "rd", "╗": "ld", "╚": "ru", "╝": "lu" };

/** @type {Record<string, string>} Paths in a square of 10 by 10. */
const SIGNS = {
  "►": "M1 0L10 5L1 10Z",
  "◄": "M9 0L0 5L9 10Z",
  "▲": "M0 9L5 0L10 9Z",
  "▼": "M0 1L5 10L10 1Z",
  "←": "M0 5L5 1V4H10V6H5V9Z",
  "→": "M10 5L5 1V4H0V6H5V9Z",
  "↑": "M5 -1L1 4H4V11H6V4H9Z",
  "↓": "M5 11L1 6H4V-1H6V6H9Z",
  "■": "M1 1H9V9H1Z",
  "♦": "M5 -1L10 5L5 11L0 5Z",
  "●": disc(5, 5, 4.6),
  "•": disc(5, 5, 2.6),
  "·": disc(5, 5, 1.3),
  "♥": "M5 10L.8 5A2.7 2.7 0 1 1 5 1.8A2.7 2.7 0 1 1 9.2 5Z",
  "♠": "M5 -1L9.3 4.3A2.4 2.4 0 0 1 5.7 7.5L7 11H3L4.3 7.5A2.4 2.4 0 0 1 .7 4.3Z",
  "♣": `${disc(5, 2, 2.5)}${disc(2.4, 6, 2.4)}${disc(7.6, 6, 2.4)}M5 3L3.3 11H6.7Z`,
  "♪": `${disc(3.3, 8.6, 2.6)}M4.5 -1V8.6H5.9V2L9.5 5V2L5.9 -1Z`,
  "☼": "M5 -.5L6.2 2.2L9 1L7.8 3.8L10.5 5L7.8 6.2L9 9L6.2 7.8L5 10.5L3.8 7.8L1 9L2.2 6.2L-.5 5L2.2 3.8L1 1L3.8 2.2Z",
};

/**
 * @param {number} x
 * @param {number} y
 * @param {number} radius
 */
function disc(x, y, radius) {
  const half = `a${radius} ${radius} 0 0 0`;
  return `M${x - radius} ${y}${half} ${2 * radius} 0${half} ${-2 * radius} 0Z`;
}

/**
 * Draw a character if it is one of these shapes, and return whether it was.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} character
 * @param {Cell} cell
 */
export function drawShape(pen, character, cell) {
  if (character in BLOCKS) drawBlock(pen, BLOCKS[character], cell);
  else if (character in LINES) drawArms(pen, LINES[character], cell.line, cell);
  else if (character in THICK_LINES) drawArms(pen, THICK_LINES[character], 3 * cell.line, cell);
  else if (character in SIGNS) drawSign(pen, SIGNS[character], cell);
  else if (character === "░") drawShade(pen, cell);
  else return false;
  return true;
}

/** @type {(pen: CanvasRenderingContext2D, shares: number[], cell: Cell) => void} */
function drawBlock(pen, shares, { left, top, width, height }) {
  const [x0, y0, x1, y1] = shares.map((share, at) => Math.round(share * (at % 2 ? height : width)));
  pen.fillRect(left + x0, top + y0, x1 - x0, y1 - y0);
}

/** @type {(pen: CanvasRenderingContext2D, arms: string, thickness: number, cell: Cell) => void} */
function drawArms(pen, arms, thickness, { left, top, width, height }) {
  const x = Math.round((width - thickness) / 2);
  const y = Math.round((height - thickness) / 2);
  if (arms.includes("l")) pen.fillRect(left, top + y, x + thickness, thickness);
  if (arms.includes("r")) pen.fillRect(left + x, top + y, width - x, thickness);
  if (arms.includes("u")) pen.fillRect(left + x, top, thickness, y + thickness);
  if (arms.includes("d")) pen.fillRect(left + x, top + y, thickness, height - y);
}

/** @type {(pen: CanvasRenderingContext2D, path: string, cell: Cell) => void} */
function drawSign(pen, path, { left, top, width, height }) {
  pen.save();
  pen.translate(left, top + (height - width) / 2);
  pen.scale(width / 10, width / 10);
  pen.fill(new Path2D(path));
  pen.restore();
}

/** @type {(pen: CanvasRenderingContext2D, cell: Cell) => void} */
function drawShade(pen, { left, top, width, height }) {
  pen.globalAlpha = 0.25;
  pen.fillRect(left, top, width, height);
  pen.globalAlpha = 1;
}
