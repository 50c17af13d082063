<script lang="ts">
  import { api } from '../api';
  import { session } from '../session.svelte';

  let path = $state('');
  let name = $state('');
  let readOnly = $state(false);

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (await session.run(() => api.addFolder(path, name.trim() || null, readOnly))) [path, name, readOnly] = ['', '', false];
  }
</script>

<div class="column">
  <h1>Places</h1>
  <p class="muted">Belay can reach these and nothing else. Use their names in your requests.</p>

  {#if session.places.length > 0}
    <h2>Added</h2>
    <ul class="card rows">
      {#each session.places as place (place.name)}
        <li class="row padded">
          <div class="grow">
            <strong>{place.name}</strong>
            <p class="muted small">{place.address}</p>
          </div>
          {#if place.read_only}<span class="badge">Read-only</span>{/if}
          <button aria-label="Remove {place.name}" onclick={() => session.run(() => api.remove(place.name))}>Remove</button>
        </li>
      {/each}
    </ul>
  {/if}

  <h2>Add a folder</h2>
  <form class="card padded" onsubmit={add}>
    <div class="row">
      <input class="grow" type="text" aria-label="Folder path" placeholder="~/Downloads" required bind:value={path} />
      <button type="button" onclick={async () => (path = (await api.browse(true)) ?? path)}>Browse…</button>
    </div>
    <div class="row">
      <input type="text" aria-label="Name" placeholder="Name (optional)" bind:value={name} />
      <label class="row grow"><input type="checkbox" bind:checked={readOnly} /> Read-only</label>
      <button class="primary">Add folder</button>
    </div>
  </form>
  <p class="demo muted">Nothing to try it on? <button class="quiet" onclick={() => session.tryDemo()}>Add the demo</button></p>
</div>

<style>
  form { display: grid; gap: 0.6rem; }
  .demo { margin-top: 1rem; }
</style>
