<!-- The plan as a sentence whose parts can be changed, until it has been carried out. -->
<script lang="ts">
  import * as commands from '../commands';
  import { t } from '../language.svelte';
  import Icon from '../parts/Icon.svelte';
  import { session } from '../session.svelte';
  import Sentence from '../task/Sentence.svelte';
  import type { Edit, Report, Slot, StepForm } from '../types';
  import Decisions from './Decisions.svelte';
  import SlotForm from './SlotForm.svelte';
  import StepChanger from './StepChanger.svelte';

  const { task, onediting }: { task: Report; onediting: (isEditing: boolean) => void } = $props();

  let steps = $state.raw<StepForm[]>([]);
  let open = $state.raw<{ at: number; step: StepForm; slot?: Slot; opener: HTMLElement } | null>(null);

  $effect(() => {
    const shown = task;
    void commands.form(shown.id).then((form) => {
      if (shown !== task) return;
      steps = shown.status === 'rejected' ? [] : form;
      open = null;
    });
  });

  $effect(() => onediting(open !== null));

  function toggle(event: MouseEvent & { currentTarget: HTMLElement }, at: number, step: StepForm, slot?: Slot): void {
    open = open?.step === step && open.slot === slot ? null : { at, step, slot, opener: event.currentTarget };
  }

  function close(): void {
    open?.opener.focus();
    open = null;
  }

  const apply = (at: number) => (edit: Edit) => session.act(() => commands.edit(task.id, at, edit), task.id);
</script>

{#if steps.length === 0}
  <Sentence phrases={task.sentence} />
{:else}
  <div class="sentence">
    {#each steps as step, at (at)}
      {#if at > 0}<span class="muted">→</span>{/if}
      {#if step.can_remove || step.alternatives.length > 0}
        <button
          class="action"
          aria-expanded={open?.step === step && !open.slot}
          onclick={(event) => toggle(event, at, step)}
        >
          {step.says}
        </button>
      {:else}
        <span class="muted words">{step.says}</span>
      {/if}
      {#each step.slots as slot, index (index)}
        {#if slot.text === null}
          <button
            class="icon add"
            title={t('window-add-condition')}
            aria-label={t('window-add-condition')}
            aria-expanded={open?.slot === slot}
            onclick={(event) => toggle(event, at, step, slot)}
          >
            <Icon name="plus" />
          </button>
        {:else}
          {#if slot.lead}<span class="muted">{slot.lead}</span>{/if}
          <button class="part" aria-expanded={open?.slot === slot} onclick={(event) => toggle(event, at, step, slot)}>
            <bdi>{slot.text}</bdi>
          </button>
        {/if}
      {/each}
    {/each}
  </div>
  {#if open}
    {#key open}
      <div class="panel compact" role="presentation" onkeydown={({ key }) => key === 'Escape' && close()}>
        {#if open.slot}
          <SlotForm id={task.id} at={open.at} slot={open.slot} onedit={apply(open.at)} />
        {:else}
          <StepChanger id={task.id} at={open.at} step={open.step} onedit={apply(open.at)} />
        {/if}
      </div>
    {/key}
  {/if}
  {#each steps as step, at (at)}
    {#if step.decisions.length > 0}<Decisions slots={step.decisions} onedit={apply(at)} />{/if}
  {/each}
{/if}

<style>
  .sentence {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0.25rem 0.35rem;
  }
  .words:first-child::first-letter {
    text-transform: uppercase;
  }
  .part,
  .action {
    padding: 0 0.45rem;
    border-color: transparent;
    border-radius: 5px;
    background: var(--tint);
    font-weight: 400;
    text-align: left;
    white-space: normal;
  }
  .action {
    border-color: var(--line);
    background: none;
  }
  .add {
    padding: 0.1rem;
    border: 1px dashed var(--line);
    border-radius: 5px;
  }
  [aria-expanded='true'] {
    border-color: var(--accent);
  }
  .panel {
    padding: 0.6rem;
    border-radius: 8px;
    background: var(--side);
  }
</style>
