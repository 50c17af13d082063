<script lang="ts">
  import type { Snippet } from 'svelte';
  import { t } from '../language.svelte';
  import { session } from '../session.svelte';
  import type { Naming, Place } from '../types';

  const { action, add, children }: { action: string; add: (naming: Naming) => Promise<Place>; children: Snippet } =
    $props();

  let name = $state('');
  let readOnly = $state(false);

  async function submit(event: SubmitEvent & { currentTarget: HTMLFormElement }): Promise<void> {
    event.preventDefault();
    const form = event.currentTarget;
    if (await session.run(() => add({ name: name.trim() || null, read_only: readOnly }))) form.reset();
  }
</script>

<form class="card padded" onsubmit={submit}>
  {@render children()}
  <div class="row">
    <input type="text" aria-label={t('window-name')} placeholder={t('window-name-optional')} bind:value={name} />
    <label class="row grow"><input type="checkbox" bind:checked={readOnly} /> {t('window-read-only')}</label>
    <button class="primary" disabled={session.isBusy}>{action}</button>
  </div>
</form>

<style>
  form {
    display: grid;
    gap: 0.6rem;
  }
</style>
