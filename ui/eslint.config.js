import js from "@eslint/js";
import svelte from "eslint-plugin-svelte";
import { defineConfig } from "eslint/config";
import globals from "globals";
import ts from "typescript-eslint";

export default defineConfig(
  { ignores: ["dist"] },
  js.configs.recommended,
  ts.configs.strict,
  svelte.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: {
      // Text from a server stays text.
      "svelte/no-at-html-tags": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
      // A plain <button> would take Enter, and clicks during the input guard.
      "svelte/no-restricted-html-elements": [
        "error",
        { elements: ["button", "form"], message: "Use parts/Button.svelte." },
      ],
    },
  },
  {
    files: ["src/parts/Button.svelte"],
    rules: { "svelte/no-restricted-html-elements": "off" },
  },
  {
    files: ["**/*.svelte", "**/*.svelte.ts"],
    languageOptions: { parserOptions: { parser: ts.parser } },
  },
);
