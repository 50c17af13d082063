<script lang="ts">
  import { api } from '../api';
  import { session } from '../session.svelte';
  import type { Report } from '../types';
  import Actions from './Actions.svelte';
  import Sentence from './Sentence.svelte';
  import StatusBadge from './StatusBadge.svelte';
  import TaskBody from './TaskBody.svelte';

  const { task }: { task: Report } = $props();
  const isWaiting = $derived(task.status === 'awaiting_approval');
</script>

<section class={['card', { waiting: isWaiting }]}>
  <header class="row padded">
    <p class="grow">{task.message}</p>
    <StatusBadge {task} />
    <Actions {task} />
  </header>
  <TaskBody {task} isEditable={isWaiting && task.kind === 'request'} />
  {#if task.choices.length > 0}
    <div class="choices padded">
      {#each task.choices as choice, index (index)}
        <button disabled={session.isBusy} onclick={() => session.act(() => api.answer(task.id, String(index + 1)))}>
          <Sentence phrases={choice.sentence} />
        </button>
      {/each}
    </div>
  {/if}
  {#if isWaiting}
    <footer class="row padded">
      <p class="grow muted small">Nothing has changed yet.</p>
      <button disabled={session.isBusy} onclick={() => session.act(() => api.reject(task.id))}>Cancel</button>
      <button class="primary" disabled={session.isBusy} onclick={() => session.act(() => api.approve(task))}>{task.action}</button>
    </footer>
  {/if}
</section>

<style>
  .waiting { border-color: var(--accent); box-shadow: 0 2px 12px rgb(0 0 0 / 7%); }
  header p { font-weight: 550; }
  footer, .choices { border-top: 1px solid var(--line); }
  .choices { display: grid; gap: 0.4rem; }
  .choices button { font-weight: 400; text-align: left; white-space: normal; }
</style>
