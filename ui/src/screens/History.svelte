<script lang="ts">
  import Record from '../history/Record.svelte';
  import Timeline from '../history/Timeline.svelte';
  import { t, type MessageId } from '../language.svelte';
  import { session } from '../session.svelte';
  import TaskCard from '../task/TaskCard.svelte';
  import type { HistorySearch, Sort, Status } from '../types';

  const sorts: [Sort, MessageId][] = [
    ['change', 'window-changes'],
    ['question', 'window-questions'],
    ['send', 'window-sends'],
    ['undo', 'window-undos'],
  ];
  const outcomes: [Status[], MessageId][] = [
    [[], 'window-any-outcome'],
    [['done'], 'window-status-done'],
    [['awaiting_approval', 'needs_answer', 'held', 'interrupted', 'running'], 'window-unfinished'],
    [['rejected', 'previewed'], 'window-not-applied'],
    [['refused', 'unsupported'], 'window-status-refused'],
    [['failed', 'conflict', 'send_unknown'], 'window-went-wrong'],
  ];

  const choice = $state({ text: '', place: '', sort: '' as Sort | '', outcome: 0 });
  const search: HistorySearch = $derived({
    text: choice.text,
    place: choice.place || null,
    sort: choice.sort || null,
    statuses: outcomes[choice.outcome]?.[0] ?? [],
  });
  let showsRecord = $state(false);
</script>

<div class="history">
  <header class="row wrap compact">
    <h1 class="unseen">{t('window-history')}</h1>
    <input
      class="grow"
      type="text"
      aria-label={t('window-search-history')}
      placeholder={t('window-search-history')}
      bind:value={choice.text}
    />
    <select aria-label={t('window-place')} bind:value={choice.place}>
      <option value="">{t('window-any-place')}</option>
      {#each session.places as { id, name } (id)}<option value={id}>{name}</option>{/each}
    </select>
    <select aria-label={t('window-kind')} bind:value={choice.sort}>
      <option value="">{t('window-any-kind')}</option>
      {#each sorts as [value, words] (value)}<option {value}>{t(words)}</option>{/each}
    </select>
    <select aria-label={t('window-outcome')} bind:value={choice.outcome}>
      {#each outcomes as [, words], value (value)}<option {value}>{t(words)}</option>{/each}
    </select>
    <button onclick={() => (showsRecord = true)}>{t('window-log-and-space')}</button>
  </header>
  <Timeline {search} />
  <div class="detail">
    {#if session.opened}
      {#key session.opened.id}<TaskCard task={session.opened} inHistory />{/key}
    {:else}
      <p class="empty">{t('window-history-hint')}</p>
    {/if}
  </div>
</div>

{#if showsRecord}<Record onclose={() => (showsRecord = false)} />{/if}

<style>
  .history {
    display: grid;
    grid-template: auto minmax(0, 1fr) / minmax(15rem, 36%) minmax(0, 1fr);
    height: 100%;
  }
  header {
    grid-column: span 2;
    gap: 0.4rem;
    padding: 0.75rem 1rem;
    border-bottom: 1px solid var(--line);
  }
  header input {
    flex-basis: 8rem;
  }
  select {
    max-width: 10rem;
  }
  .detail {
    padding: 1rem;
    overflow-y: auto;
    border-left: 1px solid var(--line);
  }
</style>
