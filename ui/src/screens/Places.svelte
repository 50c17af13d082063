<script lang="ts">
  import { api } from '../api';
  import AddDatabase from '../places/AddDatabase.svelte';
  import AddFolder from '../places/AddFolder.svelte';
  import AddMail from '../places/AddMail.svelte';
  import AddWebhook from '../places/AddWebhook.svelte';
  import Vault from '../places/Vault.svelte';
  import { session } from '../session.svelte';

  const forms = { Folder: AddFolder, Database: AddDatabase, Mail: AddMail, Webhook: AddWebhook };
  const kinds = Object.keys(forms) as (keyof typeof forms)[];
  let kind = $state<keyof typeof forms>('Folder');
  const Form = $derived(forms[kind]);
</script>

<div class="column">
  <h1>Places</h1>
  <p class="muted">Belay can reach these and nothing else. Use their names in your requests.</p>

  {#if session.places.length > 0}
    <h2>Added</h2>
    <ul class="card rows">
      {#each session.places as place (place.name)}
        <li class="row padded">
          <div class="grow">
            <strong>{place.name}</strong>
            <p class="muted small">{place.address}</p>
          </div>
          <span class="badge">{place.kind}</span>
          {#if place.read_only}<span class="badge">Read-only</span>{/if}
          <button aria-label="Remove {place.name}" onclick={() => session.run(() => api.remove(place.name))}>Remove</button>
        </li>
      {/each}
    </ul>
  {/if}

  <h2>Add a place</h2>
  <div class="tabs row">
    {#each kinds as other (other)}
      <button aria-pressed={kind === other} onclick={() => (kind = other)}>{other}</button>
    {/each}
  </div>
  <Form />
  <p class="demo muted">Nothing to try it on? <button class="quiet" onclick={() => session.tryDemo()}>Add the demo</button></p>

  <h2>Passwords</h2>
  <Vault />
</div>

<style>
  .demo { margin-top: 1rem; }
</style>
