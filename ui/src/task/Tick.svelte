<script lang="ts">
  import { session } from '../session.svelte';
  import type { EffectView } from '../types';

  const { effect, onUntick }: { effect: EffectView; onUntick?: (item: string) => void } = $props();
</script>

{#if onUntick}
  <input type="checkbox" checked aria-label="Include {effect.summary}" disabled={effect.item === null || session.isBusy} onchange={() => effect.item !== null && onUntick(effect.item)} />
{/if}

<style>
  input { position: relative; top: 2px; }
</style>
