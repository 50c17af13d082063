<script lang="ts">
  import { stop } from '../api';
  import { size } from '../format';
  import { t } from '../language.svelte';
  import { session } from '../session.svelte';

  const update = $derived(session.update);
</script>

<div class="row" role="status">
  <span>{update?.label ?? t('window-working')}…</span>
  {#if update?.total}
    <progress aria-label={update.label} value={update.done} max={update.total}></progress>
    {#if update.in_bytes}<span class="muted small">
        {t('window-part-of-total', { part: size(update.done), total: size(update.total) })}
      </span>{/if}
  {/if}
  <span class="grow"></span>
  <button onclick={stop}>{t('window-stop')}</button>
</div>
{#if update?.draft}<p class="muted draft">{update.draft}</p>{/if}

<style>
  .draft {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  progress {
    width: 14rem;
    accent-color: var(--accent);
  }
</style>
