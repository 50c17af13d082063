<script lang="ts">
  import { api } from '../api';
  import { session } from '../session.svelte';
  import type { Report } from '../types';
  import Actions from './Actions.svelte';
  import Countdown from './Countdown.svelte';
  import Sentence from './Sentence.svelte';
  import StatusBadge from './StatusBadge.svelte';
  import TaskBody from './TaskBody.svelte';

  const { task }: { task: Report } = $props();
  const isWaiting = $derived(task.status === 'awaiting_approval');
  const lasting = $derived(task.effects.filter((effect) => !effect.undoable));
  let dialog = $state<HTMLDialogElement>();

  function approve(): void {
    dialog?.close();
    void session.act(() => api.approve(task));
  }
</script>

<section class={['card', { waiting: isWaiting }]}>
  <header class="row padded">
    <p class="grow">{task.message}</p>
    {#if task.held_until}<Countdown until={task.held_until} />{/if}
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
      <p class={['grow small', task.needs_a_person.length > 0 ? 'warning' : 'muted']}>{task.needs_a_person.join(' ') || 'Nothing has changed yet.'}</p>
      <button disabled={session.isBusy} onclick={() => session.act(() => api.reject(task.id))}>Cancel</button>
      <button class="primary" disabled={session.isBusy} onclick={() => (task.undoable ? approve() : dialog?.showModal())}>{task.action}</button>
    </footer>
    {#if !task.undoable}
      <dialog class="card" aria-label="This cannot be undone" bind:this={dialog}>
        <h1>This cannot be undone</h1>
        <ul>
          {#each lasting.slice(0, 6) as effect, index (index)}<li>{effect.verb} <bdi>{effect.summary}</bdi></li>{/each}
          {#if lasting.length > 6}<li class="muted">and more, as listed</li>{/if}
        </ul>
        <div class="row">
          <span class="grow"></span>
          <button onclick={() => dialog?.close()}>Go back</button>
          <button class="danger" onclick={approve}>Yes, go ahead</button>
        </div>
      </dialog>
    {/if}
  {/if}
</section>

<style>
  .waiting { border-color: var(--accent); box-shadow: 0 2px 12px rgb(0 0 0 / 7%); }
  .warning { color: var(--caution); }
  dialog { width: 32rem; padding: 1.25rem 1.5rem; color: inherit; }
  dialog::backdrop { background: rgb(0 0 0 / 35%); }
  dialog ul { margin: 0.5rem 0 1.25rem; overflow-wrap: anywhere; }
  header p { font-weight: 550; }
  footer, .choices { border-top: 1px solid var(--line); }
  .choices { display: grid; gap: 0.4rem; }
  .choices button { font-weight: 400; text-align: left; white-space: normal; }
</style>
