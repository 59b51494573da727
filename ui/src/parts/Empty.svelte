<!-- Says why there is nothing to show, and what would change that. -->
<script lang="ts">
  import type { Snippet } from "svelte";

  import type { Tone } from "../style/tones";
  import Icon from "./Icon.svelte";
  import type { IconName } from "./icons";

  interface Props {
    icon: IconName;
    tone?: Tone;
    title: string;
    text: string;
    children?: Snippet;
  }

  const { icon, tone = "plain", title, text, children }: Props = $props();
</script>

<div class="card">
  <div class="empty">
    <div class="mark" data-tone={tone}><Icon name={icon} size={24} /></div>
    <h2>{title}</h2>
    <p class="muted">{text}</p>
    {#if children}<div class="row">{@render children()}</div>{/if}
  </div>
</div>

<style>
  .empty {
    display: grid;
    justify-items: center;
    gap: var(--gap-1);
    padding-block: 44px;
    text-align: center;
  }

  .mark {
    display: grid;
    place-items: center;
    width: 48px;
    height: 48px;
    margin-bottom: var(--gap-2);
    border-radius: 50%;
    background: var(--tone-soft);
    color: var(--tone);
  }

  p {
    max-width: 52ch;
  }

  .row {
    margin-top: var(--gap-3);
  }
</style>
