<script lang="ts">
  import { api } from '../api';
  import { t } from '../language.svelte';
  import AddForm from './AddForm.svelte';

  let command = $state('');
  let environment = $state('');
  const words = $derived([...command.matchAll(/"([^"]*)"|\S+/g)].map(([whole, quoted]) => quoted ?? whole));
</script>

<AddForm action={t('Add server')} add={(naming) => api.addService(words, environment, naming)}>
  <input class="code" type="text" aria-label={t('The command that starts it')} placeholder={t('The command that starts it')} required bind:value={command} />
  <textarea class="code" rows="2" aria-label={t('Environment')} placeholder={t('NAME=value on each line, kept as a secret')} bind:value={environment}></textarea>
  <p class="muted small">{t('It runs with all your rights, so add only a program that you trust. No tool is enabled at first.')}</p>
</AddForm>
