<script lang="ts">
  import { api } from '../api';
  import { day, time } from '../format';
  import { session } from '../session.svelte';
  import Actions from '../task/Actions.svelte';
  import StatusBadge from '../task/StatusBadge.svelte';
  import TaskBody from '../task/TaskBody.svelte';
  import type { Report } from '../types';

  let opened = $state<string | null>(null);

  const days = $derived(
    session.history.reduce<{ name: string; tasks: Report[] }[]>((days, task) => {
      const name = day(task.created);
      if (days.at(-1)?.name !== name) days.push({ name, tasks: [] });
      days.at(-1)?.tasks.push(task);
      return days;
    }, []),
  );
</script>

<div class="column">
  <h1>History</h1>
  <p class="muted">
    {days.length === 0 ? 'Everything that you ask for will be listed here.' : 'Any change can be undone, however old. Newer work is never overwritten.'}
  </p>
  {#each days as { name, tasks } (name)}
    <h2>{name}</h2>
    <ul class="card rows">
      {#each tasks as task (task.id)}
        <li>
          <div class="row padded">
            <time class="muted small" datetime={task.created}>{time(task.created)}</time>
            <button class="summary grow" aria-expanded={opened === task.id} onclick={() => (opened = opened === task.id ? null : task.id)}>
              <strong>{task.title}</strong>
              <span class="muted">{task.message}</span>
            </button>
            <StatusBadge {task} />
            {#if task.status === 'awaiting_approval'}
              <button onclick={() => session.act(() => api.show(task.id))}>Review</button>
            {:else}
              <Actions {task} />
            {/if}
          </div>
          {#if opened === task.id}
            {#await api.show(task.id) then whole}<TaskBody task={whole} isEditable={false} />{/await}
          {/if}
        </li>
      {/each}
    </ul>
  {/each}
  {#if session.history.length === session.historyWanted}
    <button class="quiet" onclick={() => session.showOlder()}>Show older tasks</button>
  {/if}
</div>

<style>
  time { width: 4.6rem; flex: none; }
  .summary { display: grid; padding: 0; border: 0; background: none; font-weight: 400; text-align: left; white-space: normal; }
  strong { font-weight: 600; }
</style>
