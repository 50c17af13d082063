<script lang="ts">
  import Progress from '../Progress.svelte';
  import { session } from '../session.svelte';
  import TaskCard from '../task/TaskCard.svelte';
  import Welcome from './Welcome.svelte';

  let request = $state('');
  let thread = $state<HTMLElement>();

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (request.trim() === '' || session.isBusy) return;
    void session.ask(request);
    request = '';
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
          <p class="request">{task.title}</p>
          <TaskCard {task} />
        </article>
      {/each}
      {#if session.asking}<p class="request">{session.asking}</p>{/if}
      {#if session.isBusy}<div class="card padded"><Progress /></div>{/if}
    </div>
  </div>
  <form class="column row" onsubmit={submit}>
    <input class="grow" type="text" aria-label="Request" placeholder="Ask Belay…" bind:value={request} {@attach (box) => box.focus()} />
    <button class="primary" disabled={session.isBusy}>Send</button>
  </form>
</div>

<style>
  .ask { display: flex; flex-direction: column; height: 100%; }
  .thread { flex: 1; overflow-y: auto; }
  article { margin-bottom: 1.75rem; }
  .request { margin-bottom: 0.5rem; font-size: 1.1rem; font-weight: 600; overflow-wrap: anywhere; }
  form { width: 100%; padding-block: 0.75rem 1.25rem; }
  form input, form button { padding-block: 0.65rem; border-radius: 9px; }
</style>
