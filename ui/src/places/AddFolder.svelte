<script lang="ts">
  import * as commands from '../commands';
  import { t } from '../language.svelte';
  import AddForm from './AddForm.svelte';

  let path = $state('');
</script>

<AddForm action={t('window-add-folder')} add={(naming) => commands.addFolder(path, naming)}>
  <div class="row">
    <input
      class="grow"
      type="text"
      aria-label={t('window-folder-path')}
      placeholder="~/Downloads"
      required
      bind:value={path}
    />
    <button type="button" onclick={async () => (path = (await commands.browse(true)) ?? path)}>
      {t('window-browse')}
    </button>
  </div>
</AddForm>
