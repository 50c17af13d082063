<!-- A text box that offers the places or fields which could go in it. -->
<script lang="ts">
  import * as commands from '../commands';

  let {
    id,
    at,
    param,
    label,
    value = $bindable(),
    isFocused = true,
  }: { id: string; at: number; param: string; label: string; value: string; isFocused?: boolean } = $props();

  const list = $props.id();
  let options = $state.raw<string[]>([]);

  function focus(input: HTMLInputElement): void {
    if (!isFocused) return;
    input.focus();
    input.select();
  }

  $effect(() => {
    const typed = value;
    void commands.options(id, at, param, typed).then(
      (found) => typed === value && (options = found),
      () => (options = []),
    );
  });
</script>

<input class="grow" type="text" aria-label={label} placeholder={label} {list} bind:value {@attach focus} />
<datalist id={list}>
  {#each options as option (option)}<option value={option}></option>{/each}
</datalist>
