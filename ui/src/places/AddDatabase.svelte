<script lang="ts">
  import * as commands from '../commands';
  import { t } from '../language.svelte';
  import AddForm from './AddForm.svelte';

  let location = $state('');
  let password = $state('');
</script>

<AddForm
  action={t('window-add-database')}
  add={(naming) => commands.addDatabase(location.trim(), password || null, naming)}
>
  <div class="row">
    <input
      class="grow"
      type="text"
      aria-label={t('window-database-file-or-url')}
      placeholder={t('window-database-placeholder')}
      required
      bind:value={location}
    />
    {#if location.includes('://')}
      <input
        type="password"
        aria-label={t('window-password')}
        placeholder={t('window-password')}
        bind:value={password}
      />
    {:else}
      <button type="button" onclick={async () => (location = (await commands.browse(false)) ?? location)}>
        {t('window-browse')}
      </button>
    {/if}
  </div>
  <p class="muted small">{t('window-database-hint')}</p>
</AddForm>
