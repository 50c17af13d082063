<script lang="ts">
  import { cell } from '../format';
  import type { Answer } from '../types';

  const { answer }: { answer: Answer } = $props();
</script>

<table>
  <thead>
    <tr>
      {#each answer.columns as column, index (index)}<th class={answer.kinds[index]}>{column}</th>{/each}
    </tr>
  </thead>
  <tbody>
    {#each answer.rows as row, number (number)}
      <tr>
        {#each row as value, index (index)}<td class={answer.kinds[index]}>{cell(value, answer.kinds[index])}</td>{/each}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
  th, td { padding: 0.35rem 1rem; text-align: left; }
  th { position: sticky; top: 0; background: var(--card); color: var(--muted); font-size: 0.9rem; font-weight: 550; }
  td { border-top: 1px solid var(--line); }
  .number, .size { text-align: right; }
  .number, .size, .date { white-space: nowrap; }
</style>
