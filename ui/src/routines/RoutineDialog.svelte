<!-- Saves the task with `taskId` as a routine, or changes `routine`. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { api, messageOf } from '../api';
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

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const trigger: Trigger = form.on === 'schedule' ? { on: form.on, cron: toCron(form.schedule) } : form.on === 'folder' ? { on: form.on, path: form.path } : { on: form.on };
    const chosen = { name: form.name.trim(), trigger, standing: form.isStanding ? form.count : null, is_paused: given?.is_paused ?? false };
    try {
      await (taskId ? api.saveRoutine(taskId, chosen) : api.changeRoutine(chosen));
    } catch (failure) {
      problem = messageOf(failure);
      return;
    }
    onclose();
    session.screen = 'Routines';
    await session.refresh();
  }
</script>

<Modal title={given?.name ?? t('Save as a routine')} {onclose}>
  <form class="stack" onsubmit={submit}>
    {#if !given}<input type="text" aria-label={t('Routine name')} placeholder={t('Routine name')} required bind:value={form.name} />{/if}
    <div class="row wrap">
      <select aria-label={t('When it runs')} bind:value={form.on}>
        <option value="by_hand">{t('When I run it')}</option>
        <option value="schedule">{t('On a schedule')}</option>
        <option value="folder">{t('When files arrive in')}</option>
      </select>
      {#if form.on === 'folder'}
        <input class="grow" type="text" list="watchable" aria-label={t('Folder')} placeholder={folders[0]} required bind:value={form.path} />
        <datalist id="watchable">{#each folders as value (value)}<option {value}></option>{/each}</datalist>
      {:else if form.on === 'schedule'}
        {const { every } = $derived(form.schedule)}
        <select aria-label={t('How often')} bind:value={form.schedule.every}>
          <option value="hour">{t('Hourly')}</option>
          <option value="day">{t('Daily')}</option>
          <option value="week">{t('Weekly')}</option>
          <option value="month">{t('Monthly')}</option>
          <option value="other">cron</option>
        </select>
        {#if every === 'week'}
          <select aria-label={t('Day')} bind:value={form.schedule.weekday}>
            {#each [1, 2, 3, 4, 5, 6, 0] as value (value)}<option {value}>{weekday(value)}</option>{/each}
          </select>
        {:else if every === 'month'}
          <input type="number" aria-label={t('Day')} min="1" max="28" required bind:value={form.schedule.day} />
        {/if}
        {#if every === 'other'}
          <input class="grow code" type="text" aria-label="cron" required bind:value={form.schedule.cron} />
        {:else if every !== 'hour'}
          <input class="time" type="text" aria-label={t('Time')} pattern="([01]?\d|2[0-3]):[0-5]\d" placeholder="09:00" required bind:value={form.schedule.time} />
        {/if}
      {/if}
    </div>
    <div class="row">
      <label class="row"><input type="checkbox" bind:checked={form.isStanding} /> {t('Run without asking, for changes up to')}</label>
      <input type="number" aria-label={t('Most changes')} min="1" required disabled={!form.isStanding} bind:value={form.count} />
    </div>
    <p class="muted small">{t('A larger run, or one that cannot be undone, still waits for you. Every run is in History.')}</p>
    {#if problem}<p class="caution" role="alert">{problem}</p>{/if}
    <div class="row">
      <span class="grow"></span>
      <button type="button" onclick={onclose}>{t('Cancel')}</button>
      <button class="primary">{t('Save routine')}</button>
    </div>
  </form>
</Modal>

<style>
  .time { width: 5rem; }
</style>
