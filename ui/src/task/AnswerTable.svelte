<script lang="ts">
  import { cell } from '../format';
  import type { Answer } from '../types';

  const { answer }: { answer: Answer } = $props();
</script>

<table class="data">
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
  .number, .size { text-align: right; }
  .number, .size, .date { white-space: nowrap; }
</style>
