<!-- Saves the task with `taskId` as a routine, or changes `routine`. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { messageOf } from '../api';
  import * as commands from '../commands';
  import { weekday } from '../format';
  import { t } from '../language.svelte';
  import Modal from '../parts/Modal.svelte';
  import { session } from '../session.svelte';
  import type { Routine, Trigger } from '../types';
  import { fromCron, toCron } from './schedule';

  const { taskId, routine, onclose }: { taskId?: string; routine?: Routine; onclose: () => void } = $props();

  const given = untrack(() => routine);
  const folders = $derived(session.places.filter(({ kind }) => kind === 'folder').map(({ name }) => name));
  const form = $state({
    name: given?.name ?? '',
    on: given?.trigger.on ?? 'by_hand',
    schedule: fromCron(given?.trigger.on === 'schedule' ? given.trigger.cron : '0 9 * * *'),
    path: given?.trigger.on === 'folder' ? given.trigger.path : '',
    isStanding: (given?.standing ?? null) !== null,
    count: given?.standing ?? 50,
  });
  let problem = $state('');

  function trigger(): Trigger {
    if (form.on === 'schedule') return { on: form.on, cron: toCron(form.schedule) };
    if (form.on === 'folder') return { on: form.on, path: form.path };
    return { on: form.on };
  }

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const chosen = {
      name: form.name.trim(),
      trigger: trigger(),
      standing: form.isStanding ? form.count : null,
      is_paused: given?.is_paused ?? false,
    };
    try {
      await (taskId ? commands.saveRoutine(taskId, chosen) : commands.changeRoutine(chosen));
    } catch (failure) {
      problem = messageOf(failure);
      return;
    }
    onclose();
    session.screen = 'Routines';
    await session.refresh();
  }
</script>

<Modal title={given?.name ?? t('window-save-as-routine-title')} {onclose}>
  <form class="stack" onsubmit={submit}>
    {#if !given}<input
        type="text"
        aria-label={t('window-routine-name')}
        placeholder={t('window-routine-name')}
        required
        bind:value={form.name}
      />{/if}
    <div class="row wrap">
      <select aria-label={t('window-when-it-runs')} bind:value={form.on}>
        <option value="by_hand">{t('window-trigger-by-hand')}</option>
        <option value="schedule">{t('window-trigger-schedule')}</option>
        <option value="folder">{t('window-trigger-folder')}</option>
      </select>
      {#if form.on === 'folder'}
        <input
          class="grow"
          type="text"
          list="watchable"
          aria-label={t('window-folder')}
          placeholder={folders[0]}
          required
          bind:value={form.path}
        />
        <datalist id="watchable">
          {#each folders as value (value)}<option {value}></option>{/each}
        </datalist>
      {:else if form.on === 'schedule'}
        {const { every } = $derived(form.schedule)}
        <select aria-label={t('window-how-often')} bind:value={form.schedule.every}>
          <option value="hour">{t('window-hourly')}</option>
          <option value="day">{t('window-daily')}</option>
          <option value="week">{t('window-weekly')}</option>
          <option value="month">{t('window-monthly')}</option>
          <option value="other">cron</option>
        </select>
        {#if every === 'week'}
          <select aria-label={t('window-day')} bind:value={form.schedule.weekday}>
            {#each [1, 2, 3, 4, 5, 6, 0] as value (value)}<option {value}>{weekday(value)}</option>{/each}
          </select>
        {:else if every === 'month'}
          <input type="number" aria-label={t('window-day')} min="1" max="28" required bind:value={form.schedule.day} />
        {/if}
        {#if every === 'other'}
          <input class="grow code" type="text" aria-label="cron" required bind:value={form.schedule.cron} />
        {:else if every !== 'hour'}
          <input
            class="time"
            type="text"
            aria-label={t('window-time')}
            pattern="([01]?\d|2[0-3]):[0-5]\d"
            placeholder="09:00"
            required
            bind:value={form.schedule.time}
          />
        {/if}
      {/if}
    </div>
    <div class="row">
      <label class="row">
        <input type="checkbox" bind:checked={form.isStanding} />
        {t('window-routine-run-without-asking')}
      </label>
      <input
        type="number"
        aria-label={t('window-most-changes')}
        min="1"
        required
        disabled={!form.isStanding}
        bind:value={form.count}
      />
    </div>
    <p class="muted small">{t('window-routine-limit-hint')}</p>
    {#if problem}<p class="caution" role="alert">{problem}</p>{/if}
    <div class="row">
      <span class="grow"></span>
      <button type="button" onclick={onclose}>{t('window-cancel')}</button>
      <button class="primary">{t('window-save-routine')}</button>
    </div>
  </form>
</Modal>

<style>
  .time {
    width: 5rem;
  }
</style>
