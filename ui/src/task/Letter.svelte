<script lang="ts">
  import { t } from '../language.svelte';
  import type { Detail } from '../types';

  const { mail }: { mail: Extract<Detail, { form: 'mail' }> } = $props();
</script>

<p class="row people">
  {#each mail.recipients as { address, is_copied, is_new } (address)}
    <span>
      <span class="muted">{t(is_copied ? 'window-mail-cc' : 'window-mail-to')}</span>
      <bdi>{address}</bdi>
      {#if is_new}<span class="badge caution">{t('window-first-mail')}</span>{/if}
    </span>
  {/each}
  <span class="from muted small">{t('window-mail-from', { address: mail.from })}</span>
</p>
<div class="letter">
  <strong><bdi>{mail.subject}</bdi></strong>
  {#if mail.body}<p class="body">{mail.body}</p>{/if}
  {#each mail.attachments as name, index (index)}<p class="muted small">
      {t('window-attached')} <bdi>{name}</bdi>
    </p>{/each}
</div>

<style>
  .people {
    flex-wrap: wrap;
  }
  .from {
    margin-left: auto;
  }
  .letter {
    display: grid;
    gap: 0.3rem;
    margin: 0.35rem 0;
    padding: 0.6rem 0.8rem;
    border-radius: 7px;
    background: var(--page);
  }
  .body {
    white-space: pre-wrap;
  }
</style>
