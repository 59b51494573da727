<!-- Shows the diff of an edit of hosts' files, makes it, and says what to do next. -->
<script lang="ts">
  import type { Overview } from "../../api/generated";
  import Button from "../../parts/Button.svelte";
  import Dialog from "../../parts/Dialog.svelte";
  import Note from "../../parts/Note.svelte";
  import Progress from "../../parts/Progress.svelte";
  import Cautions from "./Cautions.svelte";
  import { HostsEdit, type Target } from "./edit.svelte";
  import NextSteps from "./NextSteps.svelte";
  import Plan from "./Plan.svelte";

  const {
    overview,
    target,
    onclose,
  }: { overview: Overview; target: Target; onclose: () => unknown } = $props();

  const edit = new HostsEdit(() => (void overview, target));
  const VERBS = { protect: "Protect", unprotect: "Unprotect", add: "Add", take_out: "Take out" };
  const verb = $derived(VERBS[target.action]);
  const object = $derived(
    target.host
      ? (edit.hosts.value?.find((it) => it.host === target.host)?.name ?? "this app")
      : "everything",
  );
  const question = $derived.by(() => {
    if (!target.server) return `${verb} ${object}?`;
    const { name } = target.server;
    if (target.action === "unprotect") return `Unprotect ${name} in ${object}?`;
    return target.action === "add" ? `Add ${name} to ${object}?` : `Take ${name} out of ${object}?`;
  });
</script>

<Dialog
  title={edit.applied ? "What is left to do" : question}
  decides={edit.id}
  error={edit.task.error}
  {onclose}
>
  {#if edit.applied}
    <NextSteps
      removed={target.action === "unprotect" || target.action === "take_out"}
      applied={edit.applied}
      {edit}
    />
  {:else}
    {#if target.action === "unprotect" && edit.id && target.server}
      <Note tone="warn">
        It will be reached directly. Askfirst will ask for its tools only if this app has the hook.
      </Note>
    {:else if target.action === "unprotect" && edit.id}
      <Note tone="warn">
        These servers will be reached directly, and Askfirst will no longer ask.
      </Note>
    {:else if target.action === "add" && edit.id}
      <p>Askfirst writes this into its settings, and keeps a copy of the old ones.</p>
    {/if}
    <Cautions {edit} />
    <Plan {edit} profiles={overview.profiles} />
  {/if}

  {#snippet actions()}
    {#if edit.id}<Button approves busy={edit.task.busy} onclick={() => edit.apply()}>
        {edit.toQuit.length > 0 ? `${verb} anyway` : verb}
      </Button>{/if}
    <div class="grow">
      {#if edit.task.busy}<Progress text="Writing…" />{/if}
    </div>
    <Button aria-keyshortcuts="Escape" onclick={onclose}>{edit.id ? "Cancel" : "Done"}</Button>
  {/snippet}
</Dialog>
