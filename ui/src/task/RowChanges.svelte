<script lang="ts">
  import { t } from '../language.svelte';
  import type { Detail, EffectView } from '../types';
  import Tick from './Tick.svelte';

  export type RowChange = EffectView & { detail: Extract<Detail, { form: 'row' }> };

  const { changes, onUntick }: { changes: [RowChange, ...RowChange[]]; onUntick?: (item: string) => void } = $props();
  const { table, columns } = $derived(changes[0].detail);
  const obstacle = $derived(changes.find(({ skipped }) => skipped)?.skipped);
  const isChanged = (index: number) =>
    changes.some(({ detail: { before, after } }) => before && after && before[index] !== after[index]);
  // In a wide table, a change would otherwise be out of sight.
  const order = $derived.by(() => {
    const others = [...columns.keys()].slice(1);
    return [0, ...others.filter(isChanged), ...others.filter((index) => !isChanged(index))];
  });
</script>

{#if obstacle}
  <p class="caution small padded">
    {t('window-left-alone', { reason: obstacle })}
    {#if changes.length > 1}{t('window-rows-left-together')}{/if}
  </p>
{/if}
<table class="data">
  <thead>
    <tr>
      <th><bdi class="name">{table}</bdi></th>
      {#each order as index (index)}<th>{columns[index]}</th>{/each}
    </tr>
  </thead>
  <tbody>
    {#each changes as change, number (number)}
      {@render row(change)}
    {/each}
  </tbody>
</table>

{#snippet row(change: RowChange)}
  <tr class={{ skipped: change.skipped }}>
    <td class={['verb', change.undoable ? 'muted' : 'lasting']} title={change.skipped ?? change.note}>
      <Tick effect={change} {onUntick} />
      {change.verb}
    </td>
    {#each order as index (index)}
      {const cell = $derived((change.detail.before ?? change.detail.after)?.[index])}
      <td>
        {#if change.detail.before && change.detail.after && change.detail.after[index] !== cell}
          <del>{cell ?? t('window-empty')}</del> → <ins>{change.detail.after[index] ?? t('window-empty')}</ins>
        {:else}{cell}{/if}
      </td>
    {/each}
  </tr>
{/snippet}

<style>
  .name {
    color: var(--text);
  }
  td {
    white-space: nowrap;
  }
  .verb {
    width: 7rem;
  }
  .verb :global(input) {
    margin-right: 0.35rem;
  }
  del,
  ins {
    padding: 0.05rem 0.35rem;
    border-radius: 4px;
    text-decoration: none;
  }
  del {
    background: var(--caution-tint);
  }
  ins {
    background: var(--tint);
    font-weight: 600;
  }
</style>
