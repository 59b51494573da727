import { svelte } from "@sveltejs/vite-plugin-svelte";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [svelte()],
  // The content security policy allows no data: URL. The target is the oldest webview in use.
  build: { assetsInlineLimit: 0, modulePreload: false, target: "safari16" },
});
