import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vitest/config";

export default defineConfig({
  plugins: [svelte()],
  // The content security policy allows no data: URL. The target is the oldest webview in use.
  build: { assetsInlineLimit: 0, modulePreload: false, target: "safari16" },
  // Tests run in Node.js, where Svelte would otherwise load its code for servers.
  resolve: process.env.VITEST ? { conditions: ["browser"] } : undefined,
  test: {
    environment: "happy-dom",
    setupFiles: "tests/rig.svelte.ts",
    expect: { requireAssertions: true },
    allowOnly: false,
  },
});
