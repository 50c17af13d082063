<script lang="ts">
  import { api } from '../api';
  import { t } from '../language.svelte';
  import AddForm from './AddForm.svelte';

  const styles = { json: 'JSON', slack: 'Slack', dingtalk: 'DingTalk', feishu: 'Feishu', ntfy: 'ntfy' };
  let url = $state('');
  let style = $state('json');
</script>

<AddForm action={t('Add webhook')} add={(naming) => api.addWebhook(url.trim(), style, naming)}>
  <div class="row">
    <input class="grow" type="password" aria-label={t('Webhook URL')} placeholder="https://…" required bind:value={url} />
    <select aria-label={t('Service')} bind:value={style}>
      {#each Object.entries(styles) as [value, label] (value)}<option {value}>{label}</option>{/each}
    </select>
  </div>
</AddForm>
