<script lang="ts">
  import * as commands from '../commands';
  import { t } from '../language.svelte';
  import AddForm from './AddForm.svelte';

  const account = $state({ address: '', password: '', imap: '', smtp: '', user: '', security: '', trust: '' });
</script>

<AddForm action={t('window-add-account')} add={(naming) => commands.addMail(account, naming)}>
  <div class="row">
    <input
      class="grow"
      type="text"
      aria-label={t('window-mail-address')}
      placeholder="you@example.com"
      required
      bind:value={account.address}
    />
    <input
      type="password"
      aria-label={t('window-app-password')}
      placeholder={t('window-app-password')}
      required
      bind:value={account.password}
    />
  </div>
  <p class="muted small">{t('window-mail-servers-hint')}</p>
  <div class="row">
    <input
      class="grow"
      type="text"
      aria-label={t('window-imap-server')}
      placeholder="imap.example.com:993"
      bind:value={account.imap}
    />
    <input
      class="grow"
      type="text"
      aria-label={t('window-smtp-server')}
      placeholder="smtp.example.com:465"
      bind:value={account.smtp}
    />
    <input
      class="grow"
      type="text"
      aria-label={t('window-user-name')}
      placeholder={t('window-user-name-hint')}
      bind:value={account.user}
    />
  </div>
  <div class="row">
    <select aria-label={t('window-security')} bind:value={account.security}>
      <option value="">{t('window-security-by-port')}</option>
      <option value="tls">TLS</option>
      <option value="starttls">STARTTLS</option>
      <option value="none">{t('window-security-none')}</option>
    </select>
    <input
      class="grow"
      type="text"
      aria-label={t('window-trusted-certificate')}
      placeholder={t('window-trusted-certificate-hint')}
      bind:value={account.trust}
    />
  </div>
</AddForm>
