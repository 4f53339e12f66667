// The types of the gateway's messages, as ../messages.py defines them. No browser loads this file.

/** @typedef {[ink: string, paper: string, bold: boolean, underline: boolean]} Look */
/** @typedef {[text: string, columns: number, look: Look, isOne: boolean]} Run */
/** @typedef {{label: string, key: string, look: Look}} Button */
/** @typedef {{revision: number, text: string, longest: number, label: string, keepsCase: boolean}} OpenField */

/**
 * @typedef {object} Screen
 * @property {"screen"} type
 * @property {number} frame
 * @property {number} columns
 * @property {number} rows
 * @property {Record<string, Run[]>} changed
 * @property {(Button | null)[]} buttons
 * @property {OpenField | null} field
 * @property {Look} look
 * @property {string} title
 */

/** @typedef {{type: "lines", lines: string[], title: string, total: number}} Lines */
/** @typedef {{type: "end", lines: string[], then: "wait" | "ask" | "go" | "stay", address: string, code: string | null}} End */
/** @typedef {Screen | Lines | End | {type: "game", id: string} | {type: "bell"} | {type: "ping"}} Message */
/** @typedef {(message: object) => void} Send */

export {};
