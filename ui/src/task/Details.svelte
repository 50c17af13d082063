<!-- What each check found, who approved, and what can still be done with a task. -->
<script lang="ts">
  import { api } from '../api';
  import { duration, moment } from '../format';
  import { t, type Words } from '../language.svelte';
  import Confirm from '../parts/Confirm.svelte';
  import Icon from '../parts/Icon.svelte';
  import RoutineDialog from '../routines/RoutineDialog.svelte';
  import { rulings } from '../rules/words';
  import { session } from '../session.svelte';
  import type { Caller, Leg, Report } from '../types';

  const legs: Record<Leg, [passed: Words, stopped: Words]> = {
    plan: ['Your words became this plan', 'No plan was found'],
    check: ['Every step is a known skill, rightly used', 'A step is not one that Belay can take'],
    bind: ['Every name is a real place or field', 'A name or a value could not be used'],
    preview: ['Worked out, with nothing changed', 'It could not be worked out'],
    recheck: ['Nothing had changed since the preview', 'The preview no longer held'],
    apply: ['Applied', 'It could not be applied in full'],
    verify: ['Read back, and found as previewed', 'Not found as previewed'],
    send: ['Handed over for sending', 'Sending broke off'],
  };
  const approvers: Record<Caller, Words> = {
    window: 'Approved in the window',
    terminal: 'Approved in the terminal',
    routine: 'Approved in advance, as a routine',
    agent: 'Approved in the terminal',
  };

  const { task }: { task: Report } = $props();
  let dialog = $state<'erase' | 'routine' | null>(null);
  const isOver = $derived(!['awaiting_approval', 'running', 'held', 'interrupted'].includes(task.status));
</script>

{#snippet line(passed: boolean, text: string, aside: string)}
  <li class={['row', { caution: !passed }]}>
    <span class={['mark', { passed }]}><Icon name={passed ? 'done' : 'close'} /></span>
    <span class="grow">{text}</span>
    <span class="muted">{aside}</span>
  </li>
{/snippet}

<div class="padded ruled small">
  <ol>
    {#each task.trace as { leg, passed, micros } (leg)}
      {#if leg === 'recheck' && task.approved_by}{@render line(true, t(approvers[task.approved_by]), '')}{/if}
      {@render line(passed, t(legs[leg][passed ? 0 : 1]), duration(micros))}
      {#if leg === 'check' && task.verdict}
        {@render line(task.verdict.ruling !== 'deny', task.verdict.rule === 'default' ? t('No rule of yours applies') : t('{0}, by the rule “{1}”', t(rulings[task.verdict.ruling]), task.verdict.rule), '')}
      {/if}
    {/each}
  </ol>
  {#if task.is_freed}<p class="muted">{t('What it kept for undo has been freed.')}</p>{/if}
  <div class="row wrap compact foot">
    <p class="grow muted">{moment(task.created)} · {task.id}</p>
    {#if task.status === 'done' && task.sentence.length > 0 && task.caller !== 'agent'}<button onclick={() => (dialog = 'routine')}>{t('Save as a routine…')}</button>{/if}
    {#if isOver && !task.is_erased}<button onclick={() => (dialog = 'erase')}>{t('Erase…')}</button>{/if}
  </div>
</div>

{#if dialog === 'erase'}
  <Confirm action={t('Erase it')} onconfirm={() => session.run(() => api.erase(task.id))} onclose={() => (dialog = null)}>
    <p>{t('Belay forgets what this task asked, found and changed. It can no longer be undone, and anything that it trashed is deleted for good.')}</p>
  </Confirm>
{:else if dialog === 'routine'}
  <RoutineDialog taskId={task.id} onclose={() => (dialog = null)} />
{/if}

<style>
  li { padding-block: 0.08rem; font-variant-numeric: tabular-nums; }
  .mark { display: flex; }
  .passed { color: var(--accent); }
  .foot { margin-top: 0.5rem; }
  .foot p { flex-basis: 10rem; }
</style>
