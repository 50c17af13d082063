<script lang="ts">
  import Record from '../history/Record.svelte';
  import Timeline from '../history/Timeline.svelte';
  import { t, type Words } from '../language.svelte';
  import { session } from '../session.svelte';
  import TaskCard from '../task/TaskCard.svelte';
  import type { Search, Sort, Status } from '../types';

  const sorts: [Sort, Words][] = [['change', 'Changes'], ['question', 'Questions'], ['send', 'Sends'], ['undo', 'Undos']];
  const outcomes: [Status[], Words][] = [
    [[], 'Any outcome'],
    [['done'], 'Done'],
    [['awaiting_approval', 'needs_answer', 'held', 'interrupted', 'running'], 'Unfinished'],
    [['rejected', 'previewed'], 'Not applied'],
    [['refused', 'unsupported'], 'Refused'],
    [['failed', 'conflict', 'send_unknown'], 'Went wrong'],
  ];

  const choice = $state({ text: '', place: '', sort: '' as Sort | '', outcome: 0 });
  const search: Search = $derived({ text: choice.text, place: choice.place || null, sort: choice.sort || null, statuses: outcomes[choice.outcome]?.[0] ?? [] });
  let showsRecord = $state(false);
</script>

<div class="history">
  <header class="row wrap compact">
    <h1 class="unseen">{t('History')}</h1>
    <input class="grow" type="text" aria-label={t('Search history')} placeholder={t('Search history')} bind:value={choice.text} />
    <select aria-label={t('Place')} bind:value={choice.place}>
      <option value="">{t('Any place')}</option>
      {#each session.places as { id, name } (id)}<option value={id}>{name}</option>{/each}
    </select>
    <select aria-label={t('Kind')} bind:value={choice.sort}>
      <option value="">{t('Any kind')}</option>
      {#each sorts as [value, words] (value)}<option {value}>{t(words)}</option>{/each}
    </select>
    <select aria-label={t('Outcome')} bind:value={choice.outcome}>
      {#each outcomes as [, words], value (value)}<option {value}>{t(words)}</option>{/each}
    </select>
    <button onclick={() => (showsRecord = true)}>{t('Log and space…')}</button>
  </header>
  <Timeline {search} />
  <div class="detail">
    {#if session.opened}
      {#key session.opened.id}<TaskCard task={session.opened} inHistory />{/key}
    {:else}
      <p class="empty">{t('Any change can be undone, however old. Newer work is never overwritten.')}</p>
    {/if}
  </div>
</div>

{#if showsRecord}<Record onclose={() => (showsRecord = false)} />{/if}

<style>
  .history { display: grid; grid-template: auto minmax(0, 1fr) / minmax(15rem, 36%) minmax(0, 1fr); height: 100%; }
  header { grid-column: span 2; gap: 0.4rem; padding: 0.75rem 1rem; border-bottom: 1px solid var(--line); }
  header input { flex-basis: 8rem; }
  select { max-width: 10rem; }
  .detail { padding: 1rem; overflow-y: auto; border-left: 1px solid var(--line); }
</style>
