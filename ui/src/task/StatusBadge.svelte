<script lang="ts">
  import { t, type MessageId } from '../language.svelte';
  import type { Report, Status } from '../types';

  type Badge = [text: MessageId, tone?: 'good' | 'caution' | 'danger'];

  const badges: Record<Status, Badge> = {
    done: ['window-status-done', 'good'],
    previewed: ['window-status-previewed'],
    rejected: ['window-status-cancelled'],
    awaiting_approval: ['window-status-undoable', 'good'],
    needs_answer: ['window-status-question'],
    unsupported: ['window-status-unsupported'],
    refused: ['window-status-refused', 'caution'],
    conflict: ['window-status-conflict', 'caution'],
    failed: ['window-status-failed', 'caution'],
    running: ['window-status-running'],
    held: ['window-status-held', 'caution'],
    send_unknown: ['window-status-send-unknown', 'caution'],
    interrupted: ['window-status-interrupted', 'caution'],
  };

  const { task, isBrief = false }: { task: Report; isBrief?: boolean } = $props();
  const [text, tone] = $derived.by((): Badge => {
    if (task.status === 'awaiting_approval' && !task.undoable) return ['window-status-not-undoable', 'danger'];
    if (task.is_erased) return ['window-status-erased'];
    if (task.status === 'awaiting_approval' && (isBrief || !task.preview)) return ['window-waiting-for-you', 'caution'];
    if (task.status === 'previewed' && task.verdict?.ruling === 'observe') return ['window-status-observed'];
    if (task.can_redo) return [task.can_undo ? 'window-status-partly-undone' : 'window-status-undone'];
    return badges[task.status];
  });
</script>

<span class={['badge', tone]}>{t(text)}</span>
