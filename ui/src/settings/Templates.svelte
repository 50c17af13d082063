<script lang="ts">
  import { onMount } from 'svelte';
  import * as commands from '../commands';
  import { t } from '../language.svelte';
  import { session } from '../session.svelte';
  import type { Template } from '../types';

  let templates = $state.raw<Template[]>([]);
  let edited = $state(blank());
  /** The name of the template that was opened. A new one has none. */
  let opened = $state<string | null>(null);
  const namesake = $derived(templates.find(({ name }) => name.toLowerCase() === edited.name.trim().toLowerCase()));
  const stored = $derived(namesake?.name === opened ? namesake : undefined);
  const isTaken = $derived(namesake !== stored);

  /** "Subject:" is part of a template's format, so it is the same in every language. */
  function blank(): Template {
    return { name: '', text: `Subject: \n\n${t('window-template-greeting', { name: '{{ name }}' })}\n\n` };
  }

  function open(template: Template | null): void {
    edited = template ? { ...template } : blank();
    opened = template?.name ?? null;
  }

  async function save(template: Template): Promise<void> {
    await session.run(async () => {
      await commands.saveTemplate(template);
      templates = await commands.templates();
      opened = template.name.trim();
    });
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void save(edited);
  }

  onMount(() => void commands.templates().then((all) => (templates = all)));
</script>

<div>
  <p class="muted">{t('window-templates-hint', { example: '{{ column }}' })}</p>
  <div class="tabs row">
    {#each templates as template (template.name)}
      <button aria-pressed={stored === template} onclick={() => open(template)}>{template.name}</button>
    {/each}
    <button aria-pressed={!stored} onclick={() => open(null)}>{t('window-new-template')}</button>
  </div>
  <form class="card padded" onsubmit={submit}>
    <input
      type="text"
      aria-label={t('window-template-name')}
      placeholder={t('window-name')}
      required
      bind:value={edited.name}
    />
    <textarea aria-label={t('window-template-text')} rows="9" required bind:value={edited.text}></textarea>
    <div class="row">
      <p class="grow muted small" role="status">
        {t(
          isTaken
            ? 'window-template-name-taken'
            : stored?.text === edited.text
              ? 'window-saved'
              : 'window-template-subject-hint',
        )}
      </p>
      {#if stored}<button type="button" onclick={() => save({ name: edited.name, text: '' })}>
          {t('window-remove')}
        </button>{/if}
      <button class="primary" disabled={session.isBusy || isTaken}>{t('window-save-template')}</button>
    </div>
  </form>
</div>

<style>
  .tabs {
    margin-top: 0.75rem;
  }
  form {
    display: grid;
    gap: 0.6rem;
  }
</style>
