<script lang="ts">
  import { api } from '../api';
  import { session } from '../session.svelte';

  const place = $derived(session.places.find(({ kind }) => kind === 'folder')?.name);
  const suggestions = $derived(
    session.suggestions.length > 0 || !place
      ? session.suggestions
      : [`which are the 5 largest files in ${place}?`, `find duplicates in ${place}`, `organise ${place} by kind`],
  );
</script>

<h1>What shall we do?</h1>
<p class="muted">Belay shows exactly what will change, asks first, and can undo it. Nothing leaves this computer.</p>

{#if !session.model || session.places.length === 0}
  <h2>To begin</h2>
  <ol class="card rows">
    <li class="row padded">
      <p class="grow"><strong>Get a model.</strong> <span class="muted">It reads your requests, here.</span></p>
      {#if session.model}
        <span class="badge good">{session.model.name}</span>
      {:else}
        <button onclick={() => (session.screen = 'Model')}>Choose</button>
        <button class="primary" disabled={session.isBusy} onclick={() => session.run(() => api.pullModel(null))}>
          Get the best for this computer
        </button>
      {/if}
    </li>
    <li class="row padded">
      <p class="grow"><strong>Add a place.</strong> <span class="muted">Belay reaches nothing else.</span></p>
      {#if session.places.length > 0}
        <span class="badge good">{session.places[0]?.name}</span>
      {:else}
        <button disabled={session.isBusy} onclick={() => session.tryDemo()}>Try the demo</button>
        <button class="primary" onclick={() => (session.screen = 'Places')}>Add a folder</button>
      {/if}
    </li>
  </ol>
{:else if suggestions.length > 0}
  <h2>For example</h2>
  <ul>
    {#each suggestions as request (request)}
      <li><button onclick={() => session.ask(request)}>{request}</button></li>
    {/each}
  </ul>
{/if}

<style>
  ul button { margin-bottom: 0.5rem; font-weight: 400; }
</style>
