<script lang="ts">
  import { api } from '../api';
  import { t } from '../language.svelte';
  import { session } from '../session.svelte';

  let passphrase = $state('');
  let repeated = $state('');
  const isNew = $derived(session.vault === 'unused');
  const differs = $derived(isNew && repeated !== passphrase);

  async function unlock(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    await session.run(() => api.unlockVault(passphrase));
    [passphrase, repeated] = ['', ''];
  }
</script>

{#if session.vault === 'unlocked'}
  <p class="muted">{t('Passwords are kept in Belay’s encrypted vault, which is unlocked.')}</p>
{:else}
  <form class="row wrap" onsubmit={unlock}>
    <p class={['grow', { muted: isNew }]}>{t(isNew ? 'Passwords go to your system’s keyring. Without one, use Belay’s own vault.' : 'Your passwords are locked in the vault.')}</p>
    <div class="row">
      <input type="password" aria-label={t('Vault passphrase')} placeholder={t('Passphrase')} required bind:value={passphrase} />
      {#if isNew}<input type="password" aria-label={t('Repeat it')} placeholder={t('Repeat it')} required bind:value={repeated} />{/if}
      <button disabled={session.isBusy || differs}>{t(isNew ? 'Use the vault' : 'Unlock')}</button>
    </div>
    {#if differs && repeated.length >= passphrase.length}<p class="caution small" role="status">{t('The two are not the same.')}</p>{/if}
  </form>
{/if}

<style>
  p { flex-basis: 16rem; }
</style>
