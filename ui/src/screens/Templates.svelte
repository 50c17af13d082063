<script lang="ts">
  import { onMount } from 'svelte';
  import { api } from '../api';
  import { session } from '../session.svelte';
  import type { Template } from '../types';

  const BLANK = { name: '', text: 'Subject: \n\nDear {{ name }},\n\n' };

  let templates = $state.raw<Template[]>([]);
  let edited = $state({ ...BLANK });
  const stored = $derived(templates.find(({ name }) => name === edited.name.trim()));

  async function save(template: Template): Promise<void> {
    await session.run(async () => {
      await api.saveTemplate(template);
      templates = await api.templates();
    });
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    void save(edited);
  }

  onMount(() => void api.templates().then((all) => (templates = all)));
</script>

<div class="column">
  <h1>Templates</h1>
  <p class="muted">Name one in a request, and each row gets its own mail. <code>{'{{ column }}'}</code> is filled in from the row.</p>
  <div class="tabs row">
    {#each templates as template (template.name)}
      <button aria-pressed={stored === template} onclick={() => (edited = { ...template })}>{template.name}</button>
    {/each}
    <button aria-pressed={!stored} onclick={() => (edited = { ...BLANK })}>New template</button>
  </div>
  <form class="card padded" onsubmit={submit}>
    <input type="text" aria-label="Template name" placeholder="Name" required bind:value={edited.name} />
    <textarea aria-label="Template text" rows="12" required bind:value={edited.text}></textarea>
    <div class="row">
      <p class="grow muted small" role="status">{stored?.text === edited.text ? 'Saved.' : 'The first line is the subject.'}</p>
      {#if stored}<button type="button" onclick={() => save({ name: edited.name, text: '' })}>Remove</button>{/if}
      <button class="primary" disabled={session.isBusy}>Save template</button>
    </div>
  </form>
</div>

<style>
  .tabs { margin-top: 1.25rem; }
  form { display: grid; gap: 0.6rem; }
  textarea { resize: vertical; }
</style>
