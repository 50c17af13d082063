<script lang="ts">
  import { api } from '../api';
  import AddForm from './AddForm.svelte';

  let path = $state('');
</script>

<AddForm action="Add folder" add={(naming) => api.addFolder(path, naming)}>
  <div class="row">
    <input class="grow" type="text" aria-label="Folder path" placeholder="~/Downloads" required bind:value={path} />
    <button type="button" onclick={async () => (path = (await api.browse(true)) ?? path)}>Browse…</button>
  </div>
</AddForm>
