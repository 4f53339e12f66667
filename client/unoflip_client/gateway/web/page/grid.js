// Draws a frame's cells on the canvas, with every edge on a whole pixel of the device.

import { drawShape } from "./shapes.js";

/** @import { Run, Screen } from "./messages.js" */

const FONTS = "ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace";
const LETTER_WIDTH = 0.6; // of those fonts' size

export class Grid {
  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const pen = canvas.getContext("2d");
    if (!pen) throw new Error("This browser can't draw.");
    this.canvas = canvas;
    this.pen = pen;
    this.columns = 1;
    /** @type {Run[][]} */
    this.rows = [];
  }

  /** @param {Screen} screen */
  show({ columns, rows, changed }) {
    this.columns = columns;
    this.rows = Array.from({ length: rows }, (_, y) => changed[y] ?? this.rows[y] ?? []);
    for (const y of Object.keys(changed)) this.drawRow(Number(y));
  }

  drawAll() {
    this.canvas.width = Math.round(this.canvas.clientWidth * devicePixelRatio);
    this.canvas.height = Math.round(this.canvas.clientHeight * devicePixelRatio);
    this.rows.forEach((_, y) => this.drawRow(y));
  }

  /**
   * @param {number} left
   * @param {number} top
   */
  cellAt(left, top) {
    const { clientWidth, clientHeight } = this.canvas;
    return { x: (left / clientWidth) * this.columns, y: (top / clientHeight) * this.rows.length };
  }

  /** @param {number} y */
  drawRow(y) {
    const pen = this.pen;
    const cellWidth = this.canvas.width / this.columns;
    const cellHeight = this.canvas.height / this.rows.length;
    const top = Math.round(y * cellHeight);
    const height = Math.round((y + 1) * cellHeight) - top;
    const fontSize = Math.min(cellWidth / LETTER_WIDTH, cellHeight * 0.85);
    const line = Math.max(Math.round(cellWidth / 9), 1);
    pen.save();
    pen.beginPath();
    pen.rect(0, top, this.canvas.width, height);
    pen.clip(); // a tall letter must leave nothing behind in another row
    pen.textAlign = "center";
    let x = 0;
    for (const [text, columns, [ink, paper, bold, underline], isOne] of this.rows[y]) {
      const start = Math.round(x * cellWidth);
      const length = Math.round((x + columns) * cellWidth) - start;
      pen.fillStyle = paper;
      pen.fillRect(start, top, length, height);
      pen.fillStyle = ink;
      pen.font = `${bold ? "bold " : ""}${fontSize}px ${FONTS}`;
      if (underline) pen.fillRect(start, top + height - line, length, line);
      for (const character of isOne ? [text] : text) {
        const left = Math.round(x * cellWidth);
        x += isOne ? columns : 1;
        const width = Math.round(x * cellWidth) - left;
        if (character === " " || drawShape(pen, character, { left, top, width, height, line })) continue;
        pen.fillText(character, left + width / 2, top + height / 2 + fontSize * 0.35, width + line);
      }
    }
    pen.restore();
  }
}
