<script lang="ts">
  import { api } from '../api';
  import AddForm from './AddForm.svelte';

  const styles = { json: 'Plain JSON', slack: 'Slack', dingtalk: 'DingTalk', feishu: 'Feishu', ntfy: 'ntfy' };
  let url = $state('');
  let style = $state('json');
</script>

<AddForm action="Add webhook" add={(naming) => api.addWebhook(url.trim(), style, naming)}>
  <div class="row">
    <input class="grow" type="password" aria-label="Webhook URL" placeholder="https://…" required bind:value={url} />
    <select aria-label="Service" bind:value={style}>
      {#each Object.entries(styles) as [value, label] (value)}<option {value}>{label}</option>{/each}
    </select>
  </div>
</AddForm>
