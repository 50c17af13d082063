<script lang="ts">
  import { api } from '../api';
  import { t } from '../language.svelte';
  import Icon from '../parts/Icon.svelte';
  import { session } from '../session.svelte';
  import Models from '../settings/Models.svelte';

  const folder = $derived(session.places.find(({ kind }) => kind === 'folder')?.name);
  const suggestions = $derived(
    session.suggestions.length > 0 || !folder
      ? session.suggestions.slice(0, 4)
      : [t('which are the 5 largest files in {0}?', folder), t('find duplicates in {0}', folder), t('organise {0} by kind', folder)],
  );
  const step = $derived(!session.model ? 1 : session.places.length === 0 ? 2 : 3);
  const isFirstRun = !session.model || session.places.length === 0;

  async function addFolder(): Promise<void> {
    const path = await api.browse(true);
    if (path) await session.run(() => api.addFolder(path, { name: null, read_only: false }));
  }
</script>

{#snippet heading(number: number, title: string, result: string)}
  <div class="row">
    <span class={['number', { reached: step >= number }]}>{#if step > number}<Icon name="done" />{:else}{number}{/if}</span>
    <strong class="grow">{title}</strong>
    {#if step > number}<span class="muted clipped">{result}</span>{/if}
  </div>
{/snippet}

{#snippet examples()}
  <ul class="row wrap">
    {#each suggestions as request (request)}
      <li><button class="example" disabled={session.isBusy} onclick={() => session.ask(request)}>{request}</button></li>
    {/each}
  </ul>
{/snippet}

<h1>{t(isFirstRun ? 'Welcome to Belay' : 'What shall we do?')}</h1>
<p class="muted lead">{t('Belay shows exactly what will change, asks first, and can undo it. Nothing leaves this computer unless you send it.')}</p>

{#if isFirstRun}
  <ol class="card rows">
    <li class="stack padded">
      {@render heading(1, t('Choose a model'), session.model?.name ?? '')}
      {#if step === 1}<Models />{/if}
    </li>
    <li class="stack padded">
      {@render heading(2, t('Add a place'), session.places.map(({ name }) => name).join(', '))}
      {#if step === 2}
        <div class="row wrap">
          <p class="grow muted">{t('Belay reaches nothing else.')}</p>
          <button class="quiet" onclick={() => (session.screen = 'Places')}>{t('A database or mail')}</button>
          <button disabled={session.isBusy} onclick={() => session.tryDemo()}>{t('Try the demo')}</button>
          <button class="primary" disabled={session.isBusy} onclick={addFolder}>{t('Add a folder…')}</button>
        </div>
      {/if}
    </li>
    <li class="stack padded">
      {@render heading(3, t('Try a request'), '')}
      {#if step === 3}{@render examples()}{/if}
    </li>
  </ol>
{:else}
  {@render examples()}
{/if}

<style>
  .lead { margin-bottom: 1.25rem; }
  .example { font-weight: 400; }
  .number { display: grid; flex: none; width: 1.7rem; height: 1.7rem; place-items: center; border-radius: 50%; background: var(--side); color: var(--muted); font-weight: 600; }
  .number.reached { background: var(--accent); color: var(--on-accent); }
</style>
