import js from "@eslint/js";

export default [
  js.configs.recommended,
  // TypeScript knows a browser's globals, and reports any name that is not one.
  { rules: { "no-undef": "off" } },
];
