<script lang="ts">
  import * as commands from '../commands';
  import { t } from '../language.svelte';
  import { session } from '../session.svelte';

  let passphrase = $state('');
  let repeated = $state('');
  const isNew = $derived(session.vault === 'unused');
  const differs = $derived(isNew && repeated !== passphrase);

  async function unlock(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    await session.run(() => commands.unlockVault(passphrase));
    passphrase = '';
    repeated = '';
  }
</script>

{#if session.vault === 'unlocked'}
  <p class="muted">{t('window-vault-unlocked')}</p>
{:else}
  <form class="row wrap" onsubmit={unlock}>
    <p class={['grow', { muted: isNew }]}>{t(isNew ? 'window-vault-unused' : 'window-vault-locked')}</p>
    <div class="row">
      <input
        type="password"
        aria-label={t('window-vault-passphrase')}
        placeholder={t('window-passphrase')}
        required
        bind:value={passphrase}
      />
      {#if isNew}<input
          type="password"
          aria-label={t('window-repeat-it')}
          placeholder={t('window-repeat-it')}
          required
          bind:value={repeated}
        />{/if}
      <button disabled={session.isBusy || differs}>{t(isNew ? 'window-use-vault' : 'window-unlock')}</button>
    </div>
    {#if differs && repeated.length >= passphrase.length}<p class="caution small" role="status">
        {t('window-passphrases-differ')}
      </p>{/if}
  </form>
{/if}

<style>
  p {
    flex-basis: 16rem;
  }
</style>
