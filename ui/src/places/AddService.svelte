<script lang="ts">
  import * as commands from '../commands';
  import { t } from '../language.svelte';
  import AddForm from './AddForm.svelte';

  let command = $state('');
  let environment = $state('');
  const words = $derived([...command.matchAll(/"([^"]*)"|\S+/g)].map(([whole, quoted]) => quoted ?? whole));
</script>

<AddForm action={t('window-add-server')} add={(naming) => commands.addService(words, environment, naming)}>
  <input
    class="code"
    type="text"
    aria-label={t('window-server-command')}
    placeholder={t('window-server-command')}
    required
    bind:value={command}
  />
  <textarea
    class="code"
    rows="2"
    aria-label={t('window-environment')}
    placeholder={t('window-environment-hint')}
    bind:value={environment}></textarea>
  <p class="muted small">{t('window-server-warning')}</p>
</AddForm>
