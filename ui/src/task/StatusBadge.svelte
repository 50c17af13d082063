<script lang="ts">
  import { t, type Words } from '../language.svelte';
  import type { Report, Status } from '../types';

  type Badge = [text: Words, tone?: 'good' | 'caution' | 'danger'];

  const badges: Record<Status, Badge> = {
    done: ['Done', 'good'],
    previewed: ['Preview only'],
    rejected: ['Cancelled'],
    awaiting_approval: ['Can be undone', 'good'],
    needs_answer: ['Question'],
    unsupported: ['Not something I do'],
    refused: ['Refused', 'caution'],
    conflict: ['Conflict', 'caution'],
    failed: ['Failed', 'caution'],
    running: ['Running'],
    held: ['In the outbox', 'caution'],
    send_unknown: ['May have been sent', 'caution'],
    interrupted: ['Interrupted', 'caution'],
  };

  const { task, isBrief = false }: { task: Report; isBrief?: boolean } = $props();
  const [text, tone] = $derived.by((): Badge => {
    if (task.status === 'awaiting_approval' && !task.undoable) return ['Cannot be undone', 'danger'];
    if (task.is_erased) return ['Erased'];
    if (task.status === 'awaiting_approval' && (isBrief || !task.preview)) return ['Waiting for you', 'caution'];
    if (task.status === 'previewed' && task.verdict?.ruling === 'observe') return ['Observed'];
    if (task.can_redo) return [task.can_undo ? 'Partly undone' : 'Undone'];
    return badges[task.status];
  });
</script>

<span class={['badge', tone]}>{t(text)}</span>
