<script lang="ts">
  import { api } from '../api';
  import { moment } from '../format';
  import { t } from '../language.svelte';
  import Icon from '../parts/Icon.svelte';
  import RoutineDialog from '../routines/RoutineDialog.svelte';
  import { session } from '../session.svelte';
  import Sentence from '../task/Sentence.svelte';
  import type { RoutineView } from '../types';

  let routines = $state.raw<RoutineView[] | undefined>();
  let edited = $state.raw<RoutineView | null>(null);

  $effect(() => {
    void session.revision;
    void session.attempt(api.routines).then((all) => (routines = all));
  });

  function when({ is_paused, trigger, next_run }: RoutineView): string {
    if (is_paused) return t('Paused');
    if (trigger.on === 'folder') return t('When files arrive in {0}', trigger.path);
    return next_run ? t('Next: {0}', moment(next_run)) : t('When I run it');
  }
</script>

<div class="column">
  <h1>{t('Routines')}</h1>
  <p class="muted">{t('They run the same plan again, while Belay is open or in the tray.')}</p>
  {#if routines?.length === 0}
    <p class="empty">{t('None yet. Open a finished task’s Details and choose “Save as a routine”.')}</p>
  {:else if routines}
    <ul class="card rows list">
      {#each routines as routine (routine.name)}
        <li class="stack padded">
          <div class="row compact">
            <strong class="grow">{routine.name}</strong>
            {#if routine.trigger.on !== 'by_hand'}
              <button class="quiet" onclick={() => session.run(() => api.changeRoutine({ ...routine, is_paused: !routine.is_paused }))}>{t(routine.is_paused ? 'Resume' : 'Pause')}</button>
            {/if}
            <button class="quiet" onclick={() => (edited = routine)}>{t('Change…')}</button>
            <button disabled={session.isBusy} onclick={() => session.act(() => api.runRoutine(routine.name))}>{t('Run now')}</button>
            <button class="icon" aria-label={t('Remove {0}', routine.name)} title={t('Remove')} onclick={() => session.run(() => api.removeRoutine(routine.name))}><Icon name="close" /></button>
          </div>
          <Sentence phrases={routine.sentence} />
          <p class="muted small">{when(routine)} · {routine.standing === null ? t('Asks each time') : t('Up to {0} changes without asking', routine.standing)}</p>
        </li>
      {/each}
    </ul>
  {/if}
</div>

{#if edited}<RoutineDialog routine={edited} onclose={() => (edited = null)} />{/if}

<style>
  .list { margin-top: 1.25rem; }
  li { gap: 0.35rem; }
</style>
