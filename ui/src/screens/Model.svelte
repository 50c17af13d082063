<script lang="ts">
  import { api } from '../api';
  import { size } from '../format';
  import { session } from '../session.svelte';

  async function useOwn(): Promise<void> {
    const path = await api.browse(false);
    if (path) await session.run(() => api.useModel(path));
  }
</script>

<div class="column">
  <h1>Model</h1>
  <p class="muted">It runs on this computer and only proposes plans. It never sees your files or the network.</p>
  <h2>Choose one</h2>
  <ul class="card rows">
    {#each session.models as model (model.id)}
      <li class="row padded">
        <div class="grow">
          <strong>{model.name}</strong>
          {#if model.recommended}<span class="badge">Best for this computer</span>{/if}
          <p class="muted small">{model.about} {model.memory_gb > 0 ? `Needs ${model.memory_gb} GB of memory.` : ''}</p>
        </div>
        {#if model.in_use && model.installed}
          <span class="badge good">In use</span>
        {:else if model.installed}
          <button disabled={session.isBusy} onclick={() => session.run(() => api.useModel(model.id))}>Use</button>
        {:else if model.download_bytes > 0}
          <button disabled={session.isBusy} onclick={() => session.run(() => api.pullModel(model.id))}>
            Download {size(model.download_bytes)}
          </button>
        {:else}
          <span class="badge caution">Missing</span>
        {/if}
      </li>
    {/each}
    <li class="row padded">
      <div class="grow">
        <strong>A model of your own</strong>
        <p class="muted small">Any instruct model as a GGUF file.</p>
      </div>
      <button disabled={session.isBusy} onclick={useOwn}>Choose a file…</button>
    </li>
  </ul>
</div>
