<!-- What a call would make of a file, against the file as it is now. -->
<script lang="ts">
  import type { FileChange, FileState } from "../../api/generated";
  import Lines from "../../parts/Lines.svelte";
  import Raw from "../../parts/Raw.svelte";
  import { count } from "../../window/text";

  const { change }: { change: FileChange } = $props();

  const WORDS: Record<FileState["kind"], string> = {
    new: "New file",
    changed: "Changes this file",
    not_a_file: "This is a folder, a pipe or a device, and not an ordinary file",
    not_text: "Changes this file, which is not text and cannot be compared",
    too_large: "Changes this file. It is too large to compare",
    unreadable: "Changes this file. Askfirst may not read it to compare",
    no_match: "Changes this file. The text to replace was not found in it as it is written",
  };
  const found = $derived(change.state);
</script>

<section class="card" aria-labelledby="file">
  <div>
    <h2 id="file" class="caption">{WORDS[found.kind]}</h2>
    <p class="mono"><Raw text={change.path} /></p>
  </div>
  {#if found.kind === "changed"}
    {#each found.hunks as { line, lines } (line)}
      <Lines {lines} />
    {:else}
      <p class="muted">Its text would stay the same.</p>
    {/each}
    {#if found.left_out > 0}
      <p class="muted">{count(found.left_out, "more line")} of the change are not shown.</p>
    {/if}
  {/if}
</section>
