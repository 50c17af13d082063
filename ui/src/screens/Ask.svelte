<script lang="ts">
  import Progress from '../Progress.svelte';
  import { session } from '../session.svelte';
  import TaskCard from '../task/TaskCard.svelte';
  import type { Report } from '../types';
  import Welcome from './Welcome.svelte';

  let request = $state('');
  let box = $state<HTMLInputElement>();
  let thread = $state<HTMLElement>();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (request.trim() === '' || session.isBusy) return;
    void session.ask(request);
    request = '';
  }

  function replyTo(task: Report): void {
    session.replyingTo = task;
    box?.focus();
  }

  const length = $derived(session.conversation.length + (session.isBusy ? 0.5 : 0));
  $effect(() => {
    if (length > 0) thread?.scrollTo({ top: thread.scrollHeight });
  });
</script>

<div class="ask">
  <div class="thread" bind:this={thread}>
    <div class="column">
      {#if session.conversation.length === 0 && !session.asking}<Welcome />{/if}
      {#each session.conversation as task (task.id)}
        <article>
          <div class="row">
            <p class="request grow">{task.title}</p>
            {#if task.kind === 'request' && (task.sentence.length > 0 || task.status === 'needs_answer')}
              <button class="quiet" onclick={() => replyTo(task)}>{task.status === 'needs_answer' ? 'Reply' : 'Follow up'}</button>
            {/if}
          </div>
          <TaskCard {task} />
        </article>
      {/each}
      {#if session.asking}<p class="request">{session.asking}</p>{/if}
      {#if session.isBusy}<div class="card padded"><Progress /></div>{/if}
    </div>
  </div>
  <form class="column row" onsubmit={submit}>
    {#if session.replyingTo}
      <button type="button" class="earlier" title="Start afresh instead" onclick={() => (session.replyingTo = null)}>✕ After: {session.replyingTo.title}</button>
    {/if}
    <input class="grow" type="text" aria-label="Request" placeholder="Ask Belay…" bind:value={request} bind:this={box} {@attach (input) => input.focus()} />
    <button class="primary" disabled={session.isBusy}>Send</button>
  </form>
</div>

<style>
  .ask { display: flex; flex-direction: column; height: 100%; }
  .thread { flex: 1; overflow-y: auto; }
  article { margin-bottom: 1.75rem; }
  .request { margin-bottom: 0.5rem; font-size: 1.1rem; font-weight: 600; overflow-wrap: anywhere; }
  form { width: 100%; padding-block: 0.75rem 1.25rem; }
  .earlier { max-width: 35%; overflow: hidden; font-weight: 400; text-overflow: ellipsis; }
  form input, form button { padding-block: 0.65rem; border-radius: 9px; }
</style>
