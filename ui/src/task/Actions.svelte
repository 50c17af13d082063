<script lang="ts">
  import { api } from '../api';
  import { t, type Words } from '../language.svelte';
  import { session } from '../session.svelte';
  import type { Report } from '../types';

  const { task }: { task: Report } = $props();

  async function restoreBeside(): Promise<Report> {
    if (task.status === 'awaiting_approval') await api.reject(task.id);
    return api.undo(task.original ?? task.id, true);
  }

  const actions = $derived.by(() => {
    const { id, status, kind } = task;
    const couldGoBeside = task.effects.some((effect) => effect.skipped && effect.kind.startsWith('file.'));
    const all: [boolean, Words, () => Promise<Report>, string?][] = [
      [status === 'interrupted', 'Resume', () => api.resume(id)],
      [status === 'interrupted', 'Roll back', () => api.undo(id)],
      [status === 'held' && task.approved_by === 'window', 'Send now', () => api.sendNow(id)],
      [status !== 'interrupted' && task.can_undo, 'Undo', () => api.undo(id)],
      [status !== 'interrupted' && task.can_redo, 'Redo', () => api.redo(id)],
      [kind === 'undo' && couldGoBeside && ['conflict', 'awaiting_approval'].includes(status), 'Restore beside it', restoreBeside, id],
    ];
    return all.filter(([applies]) => applies);
  });
</script>

{#each actions as [, label, command, replaced] (label)}
  <button disabled={session.isBusy} onclick={() => session.act(command, replaced)}>{t(label)}</button>
{/each}
