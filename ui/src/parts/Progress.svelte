<script lang="ts">
  import { api } from '../api';
  import { size } from '../format';
  import { t } from '../language.svelte';
  import { session } from '../session.svelte';

  const update = $derived(session.update);
</script>

<div class="row" role="status">
  <span>{update?.label ?? t('Working')}…</span>
  {#if update?.total}
    <progress aria-label={update.label} value={update.done} max={update.total}></progress>
    {#if update.in_bytes}<span class="muted small">{t('{0} of {1}', size(update.done), size(update.total))}</span>{/if}
  {/if}
  <span class="grow"></span>
  <button onclick={api.stop}>{t('Stop')}</button>
</div>
{#if update?.draft}<p class="muted draft">{update.draft}</p>{/if}

<style>
  .draft { white-space: pre-wrap; overflow-wrap: anywhere; }
  progress { width: 14rem; accent-color: var(--accent); }
</style>
