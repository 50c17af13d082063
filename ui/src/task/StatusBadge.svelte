<script lang="ts">
  import type { Report, Status } from '../types';

  type Badge = [text: string, tone?: 'good' | 'caution' | 'danger'];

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

  const { task }: { task: Report } = $props();
  const [text, tone] = $derived.by((): Badge => {
    if (task.status === 'awaiting_approval' && !task.undoable) return ['Cannot be undone', 'danger'];
    if (task.can_redo) return [task.can_undo ? 'Partly undone' : 'Undone'];
    return badges[task.status];
  });
</script>

<span class={['badge', tone]}>{text}</span>
