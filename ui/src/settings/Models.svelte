<script lang="ts">
  import { api } from '../api';
  import { size } from '../format';
  import { t } from '../language.svelte';
  import { session } from '../session.svelte';

  async function choose(command: () => Promise<unknown>): Promise<void> {
    if ((await session.run(command)) !== undefined) session.warmth = 'ready';
  }

  async function useOwn(): Promise<void> {
    const path = await api.browse(false);
    if (path) await choose(() => api.useModel(path));
  }
</script>

<p class="muted">{t('It runs on this computer, with no network, and only proposes. A stopped download goes on where it left off.')}</p>
<ul class="card rows">
  {#each session.models as model (model.id)}
    <li class="row padded">
      <div class="grow">
        <strong>{model.name}</strong>
        {#if model.recommended}<span class="badge">{t('Best for this computer')}</span>{/if}
        <p class="muted small">{model.about} {model.memory_gb > 0 ? t('Needs {0} GB of memory.', model.memory_gb) : ''}</p>
      </div>
      {#if model.in_use && model.installed}
        <span class="badge good">{t('In use')}</span>
      {:else if model.installed}
        <button disabled={session.isBusy} onclick={() => choose(() => api.useModel(model.id))}>{t('Use')}</button>
      {:else if model.download_bytes > 0}
        <button class={{ primary: model.recommended && !session.model }} disabled={session.isBusy} onclick={() => choose(() => api.pullModel(model.recommended && !session.model ? null : model.id))}>
          {t('Download {0}', size(model.download_bytes))}
        </button>
      {:else}
        <span class="badge caution">{t('Missing')}</span>
      {/if}
    </li>
  {/each}
  <li class="row padded">
    <div class="grow">
      <strong>{t('A model of your own')}</strong>
      <p class="muted small">{t('Any instruct model as a GGUF file.')}</p>
    </div>
    <button disabled={session.isBusy} onclick={useOwn}>{t('Choose a file…')}</button>
  </li>
</ul>
