<script lang="ts">
  import * as commands from '../commands';
  import { size } from '../format';
  import { t } from '../language.svelte';
  import { session } from '../session.svelte';

  async function choose(command: () => Promise<unknown>): Promise<void> {
    if ((await session.run(command)) !== undefined) session.modelState = 'ready';
  }

  async function useOwn(): Promise<void> {
    const path = await commands.browse(false);
    if (path) await choose(() => commands.useModel(path));
  }
</script>

<p class="muted">{t('window-models-hint')}</p>
<ul class="card rows">
  {#each session.models as model (model.id)}
    {const memory = $derived(model.memory_gb > 0 ? t('window-model-memory', { gigabytes: model.memory_gb }) : '')}
    {const isFirstChoice = $derived(model.recommended && !session.model)}
    <li class="row padded">
      <div class="grow">
        <strong>{model.name}</strong>
        {#if model.recommended}<span class="badge">{t('window-best-for-this-computer')}</span>{/if}
        <p class="muted small">{model.about} {memory}</p>
      </div>
      {#if model.in_use && model.installed}
        <span class="badge good">{t('window-in-use')}</span>
      {:else if model.installed}
        <button disabled={session.isBusy} onclick={() => choose(() => commands.useModel(model.id))}>
          {t('window-use')}
        </button>
      {:else if model.download_bytes > 0}
        <button
          class={{ primary: isFirstChoice }}
          disabled={session.isBusy}
          onclick={() => choose(() => commands.pullModel(isFirstChoice ? null : model.id))}
        >
          {t('window-download', { size: size(model.download_bytes) })}
        </button>
      {:else}
        <span class="badge caution">{t('window-model-missing')}</span>
      {/if}
    </li>
  {/each}
  <li class="row padded">
    <div class="grow">
      <strong>{t('window-own-model')}</strong>
      <p class="muted small">{t('window-own-model-hint')}</p>
    </div>
    <button disabled={session.isBusy} onclick={useOwn}>{t('window-choose-file')}</button>
  </li>
</ul>
