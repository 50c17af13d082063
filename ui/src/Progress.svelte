<script lang="ts">
  import { api } from './api';
  import { size } from './format';
  import { session } from './session.svelte';

  const update = $derived(session.update);
</script>

<div class="row" role="status">
  <span>{update?.label ?? 'Working'}…</span>
  {#if update?.total}
    <progress value={update.done} max={update.total}></progress>
    {#if update.in_bytes}<span class="muted small">{size(update.done)} of {size(update.total)}</span>{/if}
  {/if}
  <span class="grow"></span>
  <button onclick={api.stop}>Stop</button>
</div>
{#if update?.draft}<p class="muted draft">{update.draft}</p>{/if}

<style>
  .draft { white-space: pre-wrap; overflow-wrap: anywhere; }
  progress { width: 14rem; accent-color: var(--accent); }
</style>
