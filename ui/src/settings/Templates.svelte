<script lang="ts">
  import { onMount } from 'svelte';
  import { api } from '../api';
  import { t } from '../language.svelte';
  import { session } from '../session.svelte';
  import type { Template } from '../types';

  const BLANK = { name: '', text: 'Subject: \n\nDear {{ name }},\n\n' };

  let templates = $state.raw<Template[]>([]);
  let edited = $state({ ...BLANK });
  /** The name of the template that was opened. A new one has none. */
  let opened = $state<string | null>(null);
  const namesake = $derived(templates.find(({ name }) => name.toLowerCase() === edited.name.trim().toLowerCase()));
  const stored = $derived(namesake?.name === opened ? namesake : undefined);
  const isTaken = $derived(namesake !== stored);

  async function save(template: Template): Promise<void> {
    await session.run(async () => {
      await api.saveTemplate(template);
      [templates, opened] = [await api.templates(), template.name.trim()];
    });
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void save(edited);
  }

  onMount(() => void api.templates().then((all) => (templates = all)));
</script>

<div>
  <p class="muted">{t('Name one in a request, and each row gets its own mail. {0} is filled in from the row.', '{{ column }}')}</p>
  <div class="tabs row">
    {#each templates as template (template.name)}
      <button aria-pressed={stored === template} onclick={() => ([edited, opened] = [{ ...template }, template.name])}>{template.name}</button>
    {/each}
    <button aria-pressed={!stored} onclick={() => ([edited, opened] = [{ ...BLANK }, null])}>{t('New template')}</button>
  </div>
  <form class="card padded" onsubmit={submit}>
    <input type="text" aria-label={t('Template name')} placeholder={t('Name')} required bind:value={edited.name} />
    <textarea aria-label={t('Template text')} rows="9" required bind:value={edited.text}></textarea>
    <div class="row">
      <p class="grow muted small" role="status">{t(isTaken ? 'Another template has that name.' : stored?.text === edited.text ? 'Saved.' : 'The first line is the subject.')}</p>
      {#if stored}<button type="button" onclick={() => save({ name: edited.name, text: '' })}>{t('Remove')}</button>{/if}
      <button class="primary" disabled={session.isBusy || isTaken}>{t('Save template')}</button>
    </div>
  </form>
</div>

<style>
  .tabs { margin-top: 0.75rem; }
  form { display: grid; gap: 0.6rem; }
</style>
