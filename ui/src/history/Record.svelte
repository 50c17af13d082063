<script lang="ts">
  import * as commands from '../commands';
  import { size } from '../format';
  import { t } from '../language.svelte';
  import Confirm from '../parts/Confirm.svelte';
  import Modal from '../parts/Modal.svelte';
  import { session } from '../session.svelte';

  const { onclose }: { onclose: () => void } = $props();

  let days = $state(30);
  let isConfirming = $state(false);

  function free(): void {
    void session.act(() => commands.freeSpace(days));
    onclose();
  }
</script>

<Modal title={t('window-log-and-space-title')} {onclose}>
  {#await commands.integrity()}
    <p class="muted" role="status">{t('window-checking-log')}</p>
  {:then { is_intact, message }}
    <p class={{ caution: !is_intact }} role="status">{message}</p>
  {/await}
  <div class="row">
    <button onclick={() => session.attempt(() => commands.saveHistory('belay-history.csv'))}>
      {t('window-export-as-csv')}
    </button>
    <button onclick={() => session.attempt(() => commands.saveHistory('belay-log.jsonl'))}>
      {t('window-export-as-json-lines')}
    </button>
  </div>
  {#await commands.storage() then { kept_bytes, journal_bytes }}
    <p class="ruled space">{t('window-space-used', { kept: size(kept_bytes), log: size(journal_bytes) })}</p>
    <div class="row">
      <select aria-label={t('window-which-tasks')} bind:value={days}>
        {#each [365, 90, 30, 7] as age (age)}<option value={age}>{t('window-older-than', { days: age })}</option>{/each}
        <option value={0}>{t('window-of-any-age')}</option>
      </select>
      <button disabled={kept_bytes === 0} onclick={() => (isConfirming = true)}>{t('window-free-space')}</button>
      <span class="grow"></span>
      <button class="primary" onclick={onclose}>{t('window-close')}</button>
    </div>
  {/await}
</Modal>

{#if isConfirming}
  <Confirm action={t('window-free-space-confirm')} onconfirm={free} onclose={() => (isConfirming = false)}>
    <p>{t('window-free-space-warning')}</p>
  </Confirm>
{/if}

<style>
  .space {
    margin-top: 0.5rem;
    padding-top: 1rem;
  }
</style>
