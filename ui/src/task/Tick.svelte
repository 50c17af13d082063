<script lang="ts">
  import { t } from '../language.svelte';
  import { session } from '../session.svelte';
  import type { EffectView } from '../types';

  const { effect, onUntick }: { effect: EffectView; onUntick?: (item: string) => void } = $props();

  // The box stays ticked, since the new preview comes without its item.
  function onclick(event: MouseEvent): void {
    event.preventDefault();
    if (effect.item !== null) onUntick?.(effect.item);
  }
</script>

{#if onUntick}
  <input
    type="checkbox"
    checked
    aria-label={t('window-include', { item: effect.summary })}
    disabled={effect.item === null || session.isBusy}
    {onclick}
  />
{/if}

<style>
  input {
    align-self: flex-start;
    margin-top: 0.22rem;
    vertical-align: top;
  }
</style>
