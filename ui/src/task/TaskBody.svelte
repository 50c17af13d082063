<script lang="ts">
  import { api } from '../api';
  import { session } from '../session.svelte';
  import type { Report } from '../types';
  import AnswerTable from './AnswerTable.svelte';
  import Effects from './Effects.svelte';
  import Sentence from './Sentence.svelte';

  const { task, isEditable }: { task: Report; isEditable: boolean } = $props();

  let longer = $state.raw<Report | null>(null);
  const shown = $derived(longer?.preview === task.preview && longer.status === task.status ? longer : task);
  const count = $derived(shown.tables[0]?.rows.length ?? shown.effects.length);
  const total = $derived(shown.tables[0]?.total_rows ?? shown.total_effects);

  let asked = $state(0);

  async function showMore(): Promise<void> {
    const wanted = count * 2;
    [longer, asked] = [await api.show(task.id, wanted), wanted];
  }

  function untick(item: string): void {
    void session.act(() => api.untick(task.id, item));
  }
</script>

{#if task.sentence.length > 0}
  <div class="plan">
    <Sentence phrases={task.sentence} />
    {#if task.assumptions.length > 0}<p class="muted small">{task.assumptions.join(' · ')}</p>{/if}
  </div>
{/if}
{#each shown.tables as answer, index (index)}
  {#if answer.chart}
    <img alt="A chart of the table below" src="data:image/svg+xml,{encodeURIComponent(answer.chart)}" />
  {/if}
  {#if answer.columns.length * answer.total_rows > 1}<div class="detail"><AnswerTable {answer} /></div>{/if}
{/each}
{#if shown.effects.length > 0 && task.status !== 'rejected'}
  {#key task.preview}
    <div class="detail"><Effects effects={shown.effects} onUntick={isEditable ? untick : undefined} /></div>
  {/key}
{/if}
{#if count < total}
  <p class="more muted small">
    The first {count.toLocaleString()} of {total.toLocaleString()}.
    {#if count >= asked}<button class="quiet" onclick={showMore}>Show more</button>{/if}
  </p>
{/if}

<style>
  .plan { display: grid; gap: 0.3rem; padding: 0 1rem 0.8rem; }
  .detail { max-height: 21rem; overflow: auto; border-top: 1px solid var(--line); }
  img { display: block; max-width: 100%; margin: 0 auto 0.6rem; }
  .more { padding: 0.2rem 1rem; border-top: 1px solid var(--line); }
</style>
