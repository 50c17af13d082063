<script lang="ts">
  import { api } from '../api';
  import { t } from '../language.svelte';
  import AddForm from './AddForm.svelte';

  const account = $state({ address: '', password: '', imap: '', smtp: '', user: '', security: '', trust: '' });
</script>

<AddForm action={t('Add account')} add={(naming) => api.addMail(account, naming)}>
  <div class="row">
    <input class="grow" type="text" aria-label={t('Mail address')} placeholder="you@example.com" required bind:value={account.address} />
    <input type="password" aria-label={t('App password')} placeholder={t('App password')} required bind:value={account.password} />
  </div>
  <p class="muted small">{t('That is all for Gmail, iCloud, Fastmail, QQ and 163. For others, give the servers too.')}</p>
  <div class="row">
    <input class="grow" type="text" aria-label={t('IMAP server')} placeholder="imap.example.com:993" bind:value={account.imap} />
    <input class="grow" type="text" aria-label={t('SMTP server')} placeholder="smtp.example.com:465" bind:value={account.smtp} />
    <input class="grow" type="text" aria-label={t('User name')} placeholder={t('User, if not the address')} bind:value={account.user} />
  </div>
  <div class="row">
    <select aria-label={t('Security')} bind:value={account.security}>
      <option value="">{t('Security by port')}</option>
      <option value="tls">TLS</option>
      <option value="starttls">STARTTLS</option>
      <option value="none">{t('None (this computer only)')}</option>
    </select>
    <input class="grow" type="text" aria-label={t('Trusted certificate')} placeholder={t('SHA-256 of a local bridge’s certificate')} bind:value={account.trust} />
  </div>
</AddForm>
