<script lang="ts">
  import { api } from '../api';
  import { size } from '../format';
  import { t } from '../language.svelte';
  import Confirm from '../parts/Confirm.svelte';
  import Modal from '../parts/Modal.svelte';
  import { session } from '../session.svelte';

  const { onclose }: { onclose: () => void } = $props();

  let days = $state(30);
  let isConfirming = $state(false);

  function free(): void {
    void session.act(() => api.freeSpace(days));
    onclose();
  }
</script>

<Modal title={t('Log and space')} {onclose}>
  {#await api.integrity()}
    <p class="muted" role="status">{t('Checking the log…')}</p>
  {:then { is_intact, message }}
    <p class={{ caution: !is_intact }} role="status">{message}</p>
  {/await}
  <div class="row">
    <button onclick={() => session.attempt(() => api.saveHistory('belay-history.csv'))}>{t('Export as CSV…')}</button>
    <button onclick={() => session.attempt(() => api.saveHistory('belay-log.jsonl'))}>{t('Export as JSON Lines…')}</button>
  </div>
  {#await api.storage() then { kept_bytes, journal_bytes }}
    <p class="ruled space">{t('Undo keeps {0} of trashed and replaced files, and the log takes {1}.', size(kept_bytes), size(journal_bytes))}</p>
    <div class="row">
      <select aria-label={t('Which tasks')} bind:value={days}>
        {#each [365, 90, 30, 7] as age (age)}<option value={age}>{t('Older than {0} days', age)}</option>{/each}
        <option value={0}>{t('Of any age')}</option>
      </select>
      <button disabled={kept_bytes === 0} onclick={() => (isConfirming = true)}>{t('Free the space…')}</button>
      <span class="grow"></span>
      <button class="primary" onclick={onclose}>{t('Close')}</button>
    </div>
  {/await}
</Modal>

{#if isConfirming}
  <Confirm action={t('Free the space')} onconfirm={free} onclose={() => (isConfirming = false)}>
    <p>{t('The files that these tasks trashed or replaced are deleted for good, and the tasks can no longer be undone.')}</p>
  </Confirm>
{/if}

<style>
  .space { margin-top: 0.5rem; padding-top: 1rem; }
</style>
