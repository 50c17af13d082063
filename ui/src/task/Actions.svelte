<script lang="ts">
  import { api } from '../api';
  import { session } from '../session.svelte';
  import type { Report } from '../types';

  const { task }: { task: Report } = $props();

  const actions = $derived.by(() => {
    const { id, status, kind } = task;
    const family = task.original ?? id;
    const all: [boolean, string, () => Promise<Report>][] = [
      [status === 'interrupted', 'Resume', () => api.resume(id)],
      [status === 'interrupted', 'Roll back', () => api.undo(id)],
      [status !== 'interrupted' && task.can_undo, 'Undo', () => api.undo(id)],
      [status !== 'interrupted' && task.can_redo, 'Redo', () => api.redo(id)],
      [status === 'conflict' && kind === 'undo', 'Restore beside it', () => api.undo(family, true)],
    ];
    return all.filter(([applies]) => applies);
  });
</script>

{#each actions as [, label, command] (label)}
  <button disabled={session.isBusy} onclick={() => session.act(command)}>{label}</button>
{/each}
