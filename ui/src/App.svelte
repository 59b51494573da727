<!-- Follows the window's scene, and shows the page that it names. -->
<script lang="ts">
  import { onMount } from "svelte";

  import { nextScene } from "./api/calls";
  import type { Scene } from "./api/generated";
  import Approval from "./pages/Approval.svelte";
  import Command from "./pages/Command.svelte";
  import Review from "./pages/Review.svelte";
  import RuleEdit from "./pages/RuleEdit.svelte";
  import SignIn from "./pages/SignIn.svelte";
  import Tour from "./pages/Tour.svelte";
  import Main from "./views/Main.svelte";
  import { guard } from "./window/guard.svelte";

  let scene = $state.raw<Scene>();
  const changes = $derived(scene?.changes ?? 0);

  async function follow(): Promise<void> {
    for (;;) {
      const next = await nextScene(scene?.revision ?? null);
      if (next.disturbances !== scene?.disturbances) void guard.restart();
      scene = next;
    }
  }

  // The only failure is that the window has closed.
  onMount(() => void follow().catch(() => guard.show(undefined)));

  /** The webview's menu offers to reload and go back; only copying and pasting are of use here. */
  function menu(event: MouseEvent): void {
    const typed = event.target instanceof Element && event.target.matches(".control");
    if (!typed && getSelection()?.isCollapsed) event.preventDefault();
  }
</script>

<svelte:window oncontextmenu={menu} />

{#if scene}
  {const page = $derived(scene.page)}
  <!-- Another page starts afresh: nothing ticked or focused carries over. -->
  {#key JSON.stringify(page)}
    {#if page.page === "question"}
      <Approval id={page.id} queue={scene.queue} />
    {:else if page.page === "changes"}
      <Review profile={page.profile} server={page.server} {changes} />
    {:else if page.page === "rule_edit"}
      <RuleEdit profile={page.profile} {changes} />
    {:else if page.page === "sign_in"}
      <SignIn id={page.id} {changes} />
    {:else if page.page === "command"}
      <Command id={page.id} />
    {:else if page.page === "tour"}
      <Tour step={scene.step} queue={scene.queue} />
    {:else}
      <Main {changes} hostsWanted={scene.hosts_wanted} />
    {/if}
  {/key}
{/if}
