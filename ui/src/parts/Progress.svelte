<!-- Says that work goes on. It fades in late, so that quick work does not flicker. -->
<script lang="ts">
  const { text }: { text: string } = $props();
</script>

<p class="row muted" role="status"><span></span>{text}</p>

<style>
  p {
    animation: appear 0s 250ms backwards;
  }

  span {
    flex: none;
    width: 14px;
    height: 14px;
    border: 2px solid var(--line-strong);
    border-top-color: var(--accent);
    border-radius: 50%;
    animation: turn 900ms linear infinite;
  }

  @keyframes appear {
    from {
      opacity: 0;
    }
  }

  @keyframes turn {
    to {
      rotate: 1turn;
    }
  }

  @media (prefers-reduced-motion: reduce) {
    span {
      animation: none;
    }
  }
</style>
