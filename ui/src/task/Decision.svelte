<script lang="ts">
  import { api } from '../api';
  import { t } from '../language.svelte';
  import Confirm from '../parts/Confirm.svelte';
  import { session } from '../session.svelte';
  import type { Report } from '../types';

  const LISTED = 6;

  const { task, isEditing }: { task: Report; isEditing: boolean } = $props();
  const lasting = $derived(task.effects.filter((effect) => !effect.undoable));
  const hold = $derived(task.reach.some(({ risk }) => risk === 'notify') ? (session.preferences?.hold_seconds ?? 0) : 0);
  let isConfirming = $state(false);

  const approve = () => session.act(() => api.approve(task));
</script>

<div class="row wrap padded ruled">
  <p class={['grow small', task.needs_a_person.length > 0 ? 'caution' : 'muted']}>{task.needs_a_person.join(' ') || t(isEditing ? 'Apply or close your change first.' : 'Nothing has changed yet.')}</p>
  <button disabled={session.isBusy} onclick={() => session.act(() => api.reject(task.id))}>{t('Cancel')}</button>
  <button class="primary" disabled={session.isBusy || isEditing} onclick={() => (task.undoable ? approve() : (isConfirming = true))}>{task.action}</button>
</div>

{#if isConfirming}
  <Confirm action={t('Yes, go ahead')} onconfirm={approve} onclose={() => (isConfirming = false)}>
    <p>{task.message}</p>
    <ul class="grow muted">
      {#each lasting.slice(0, LISTED) as effect, index (index)}<li>{effect.verb} <bdi>{effect.summary}</bdi></li>{/each}
      {#if lasting.length > LISTED}<li>{t('and more, as listed')}</li>{/if}
    </ul>
    {#if hold > 0}<p>{t('It waits {0} s in the outbox, where you can still stop it.', hold)}</p>{/if}
  </Confirm>
{/if}
