<script lang="ts">
  import { t } from '../language.svelte';
  import General from '../settings/General.svelte';
  import Models from '../settings/Models.svelte';
  import Templates from '../settings/Templates.svelte';

  const pages = { General, Model: Models, Templates };
  const titles = { General: 'window-general', Model: 'window-model', Templates: 'window-templates' } as const;
  const names = Object.keys(pages) as (keyof typeof pages)[];
  let page = $state<keyof typeof pages>('General');
  const Page = $derived(pages[page]);
</script>

<div class="column">
  <h1>{t('window-settings')}</h1>
  <div class="tabs row">
    {#each names as name (name)}<button aria-pressed={page === name} onclick={() => (page = name)}>
        {t(titles[name])}
      </button>{/each}
  </div>
  <div class="stack"><Page /></div>
</div>

<style>
  .tabs {
    margin-block: 0.75rem;
  }
</style>
