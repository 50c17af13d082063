<script lang="ts">
  import { api } from '../api';
  import { t } from '../language.svelte';
  import AddForm from './AddForm.svelte';

  let path = $state('');
</script>

<AddForm action={t('Add folder')} add={(naming) => api.addFolder(path, naming)}>
  <div class="row">
    <input class="grow" type="text" aria-label={t('Folder path')} placeholder="~/Downloads" required bind:value={path} />
    <button type="button" onclick={async () => (path = (await api.browse(true)) ?? path)}>{t('Browse…')}</button>
  </div>
</AddForm>
