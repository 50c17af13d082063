<script lang="ts">
  import { api } from '../api';
  import { t } from '../language.svelte';
  import AddForm from './AddForm.svelte';

  let location = $state('');
  let password = $state('');
</script>

<AddForm action={t('Add database')} add={(naming) => api.addDatabase(location.trim(), password || null, naming)}>
  <div class="row">
    <input class="grow" type="text" aria-label={t('Database file or URL')} placeholder={t('~/shop.sqlite, or postgres://user@host/database')} required bind:value={location} />
    {#if location.includes('://')}
      <input type="password" aria-label={t('Password')} placeholder={t('Password')} bind:value={password} />
    {:else}
      <button type="button" onclick={async () => (location = (await api.browse(false)) ?? location)}>{t('Browse…')}</button>
    {/if}
  </div>
  <p class="muted small">{t('CSV and XLSX files in your folders are tables already.')}</p>
</AddForm>
