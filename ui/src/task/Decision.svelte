<script lang="ts">
  import * as commands from '../commands';
  import { t } from '../language.svelte';
  import Confirm from '../parts/Confirm.svelte';
  import { session } from '../session.svelte';
  import { shortcuts } from '../shortcuts';
  import type { Report } from '../types';

  const LISTED = 6;

  const { task, isEditing }: { task: Report; isEditing: boolean } = $props();
  const lasting = $derived(task.effects.filter((effect) => !effect.undoable));
  const hold = $derived(
    task.reach.some(({ risk }) => risk === 'notify') ? (session.preferences?.hold_seconds ?? 0) : 0,
  );
  let isConfirming = $state(false);

  const approve = () => session.act(() => commands.approve(task.id, task.preview));
</script>

<div class="row wrap padded ruled">
  <p class={['grow small', task.needs_a_person.length > 0 ? 'caution' : 'muted']}>
    {task.needs_a_person.join(' ') || t(isEditing ? 'window-finish-editing-first' : 'window-nothing-has-changed-yet')}
  </p>
  <button disabled={session.isBusy} onclick={() => session.act(() => commands.reject(task.id))}>
    {t('window-cancel')}
  </button>
  <button
    class="primary"
    data-shortcut="approve"
    title={shortcuts.approve}
    disabled={session.isBusy || isEditing}
    onclick={() => (task.undoable ? approve() : (isConfirming = true))}
  >
    {task.action}
  </button>
</div>

{#if isConfirming}
  <Confirm action={t('window-yes-go-ahead')} onconfirm={approve} onclose={() => (isConfirming = false)}>
    <p>{task.message}</p>
    <ul class="grow muted">
      {#each lasting.slice(0, LISTED) as effect, index (index)}<li>{effect.verb} <bdi>{effect.summary}</bdi></li>{/each}
      {#if lasting.length > LISTED}<li>{t('window-and-more-as-listed')}</li>{/if}
    </ul>
    {#if hold > 0}<p>{t('window-outbox-wait', { seconds: hold })}</p>{/if}
  </Confirm>
{/if}
