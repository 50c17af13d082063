<script lang="ts">
  import { api } from '../api';
  import { t } from '../language.svelte';
  import { session } from '../session.svelte';

  let passphrase = $state('');

  async function unlock(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    await session.run(() => api.unlockVault(passphrase));
    passphrase = '';
  }
</script>

{#if session.isVaultUnlocked}
  <p class="muted">{t('Passwords are kept in Belay’s encrypted vault, which is unlocked.')}</p>
{:else}
  <form class="row" onsubmit={unlock}>
    <p class="grow muted">{t('Passwords go to your system’s keyring. Without one, use Belay’s own vault.')}</p>
    <input type="password" aria-label={t('Vault passphrase')} placeholder={t('Passphrase')} required bind:value={passphrase} />
    <button disabled={session.isBusy}>{t('Unlock')}</button>
  </form>
{/if}
