<!-- A switch that shows what the gate holds, not what was last clicked. -->
<script lang="ts">
  interface Props {
    label: string;
    help: string;
    on: boolean;
    onchange: (on: boolean) => unknown;
  }

  const { label, help, on, onchange }: Props = $props();
  const id = $props.id();

  function flip(event: Event): void {
    event.preventDefault();
    onchange(!on);
  }
</script>

<div class="row">
  <div class="grow">
    <label for={id}>{label}</label>
    <p id="{id}-help" class="caption">{help}</p>
  </div>
  <input
    {id}
    type="checkbox"
    role="switch"
    checked={on}
    aria-describedby="{id}-help"
    onclick={flip}
  />
</div>

<style>
  .row {
    gap: var(--gap-5);
  }

  label {
    font-weight: 560;
  }

  p {
    font-weight: 400;
  }

  input {
    flex: none;
    width: 36px;
    height: 21px;
    border-radius: 99px;
    appearance: none;
    background: radial-gradient(circle, var(--surface) 7.5px, transparent 8.3px) 0 0 / 21px 21px
      no-repeat var(--muted);
    transition: background-position 120ms;
  }

  input:checked {
    background-color: var(--accent);
    background-position: 15px 0;
  }
</style>
