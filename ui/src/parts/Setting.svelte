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
    --knob: var(--muted) 5.5px, transparent 6.3px;
    background: radial-gradient(circle, var(--knob)) 0 0 / 21px 21px no-repeat var(--sunken);
    box-shadow: inset 0 0 0 1.5px var(--muted);
    transition: background-position 120ms;
  }

  input:checked {
    --knob: var(--surface) 7.5px, transparent 8.3px;
    background-color: var(--accent);
    background-position: 15px 0;
    box-shadow: none;
  }
</style>
