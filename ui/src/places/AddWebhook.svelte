<script lang="ts">
  import * as commands from '../commands';
  import { t } from '../language.svelte';
  import AddForm from './AddForm.svelte';

  const styles = $derived({
    json: 'JSON',
    slack: 'Slack',
    dingtalk: t('window-dingtalk'),
    feishu: t('window-feishu'),
    ntfy: 'ntfy',
  });
  let url = $state('');
  let style = $state('json');
</script>

<AddForm action={t('window-add-webhook')} add={(naming) => commands.addWebhook(url.trim(), style, naming)}>
  <div class="row">
    <input
      class="grow"
      type="password"
      aria-label={t('window-webhook-url')}
      placeholder="https://…"
      required
      bind:value={url}
    />
    <select aria-label={t('window-service')} bind:value={style}>
      {#each Object.entries(styles) as [value, label] (value)}<option {value}>{label}</option>{/each}
    </select>
  </div>
</AddForm>
