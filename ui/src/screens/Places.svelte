<script lang="ts">
  import { api } from '../api';
  import { t } from '../language.svelte';
  import Icon from '../parts/Icon.svelte';
  import AddDatabase from '../places/AddDatabase.svelte';
  import AddFolder from '../places/AddFolder.svelte';
  import AddMail from '../places/AddMail.svelte';
  import AddService from '../places/AddService.svelte';
  import AddWebhook from '../places/AddWebhook.svelte';
  import EditPlace from '../places/EditPlace.svelte';
  import Tools from '../places/Tools.svelte';
  import { session } from '../session.svelte';
  import type { Place, PlaceKind } from '../types';

  const forms = { folder: AddFolder, database: AddDatabase, mail: AddMail, webhook: AddWebhook, service: AddService };
  const names = { folder: 'Folder', database: 'Database', mail: 'Mail', webhook: 'Webhook', service: 'MCP server' } as const;
  let kind = $state<PlaceKind>('folder');
  let opened = $state<string | null>(null);
  let edited = $state.raw<Place | null>(null);
  const Form = $derived(forms[kind]);
</script>

<div class="column">
  <h1>{t('Places')}</h1>
  <p class="muted">{t('Belay can reach these and nothing else. Use their names in your requests.')}</p>

  {#if session.places.length > 0}
    <ul class="card rows list">
      {#each session.places as place (place.id)}
        <li class="row padded">
          <div class="grow">
            <strong>{place.name}</strong> <span class="badge">{t(names[place.kind])}</span>
            <p class="muted small clipped" title={place.address}>{place.address}</p>
          </div>
          {#if place.kind === 'service'}<button onclick={() => (opened = place.name)}>{t('Tools…')}</button>{/if}
          <button aria-label={t('Change {0}', place.name)} onclick={() => (edited = place)}>{t('Change…')}</button>
          <label class="row small">
            <input type="checkbox" aria-label={t('{0} is read-only', place.name)} checked={place.read_only} disabled={session.isBusy} onchange={() => session.run(() => api.setReadOnly(place.name, !place.read_only))} />
            {t('Read-only')}
          </label>
          <button class="icon" aria-label={t('Remove {0}', place.name)} title={t('Remove it from Belay. Nothing in it is touched.')} onclick={() => session.run(() => api.remove(place.name))}><Icon name="close" /></button>
        </li>
      {/each}
    </ul>
  {/if}

  <h2>{t('Add a place')}</h2>
  <div class="tabs row">
    {#each Object.entries(names) as [other, words] (other)}
      <button aria-pressed={kind === other} onclick={() => (kind = other as PlaceKind)}>{t(words)}</button>
    {/each}
  </div>
  <Form />
  <p class="list muted">{t('Nothing to try it on?')} <button class="quiet" onclick={() => session.tryDemo()}>{t('Add the demo')}</button></p>
</div>

{#if edited}<EditPlace place={edited} onclose={() => (edited = null)} />{/if}
{#if opened}<Tools service={opened} onclose={() => (opened = null)} />{/if}

<style>
  .list { margin-top: 1.1rem; }
</style>
