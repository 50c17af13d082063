<script lang="ts">
  import { untrack } from 'svelte';
  import { t, type Words } from '../language.svelte';
  import { session } from '../session.svelte';
  import type { Edit, Op, Slot } from '../types';
  import Suggesting from './Suggesting.svelte';

  const comparisons: Record<Op, Words> = {
    '=': 'is',
    '!=': 'is not',
    contains: 'contains',
    starts_with: 'starts with',
    ends_with: 'ends with',
    in: 'is one of',
    '<': 'is under, or before',
    '<=': 'is at most',
    '>': 'is over, or after',
    '>=': 'is at least',
  };

  const { id, at, slot, onedit }: { id: string; at: number; slot: Slot; onedit: (edit: Edit) => void } = $props();

  const { param, index } = $derived(slot);
  const control = $state(untrack(() => ({ ...slot.control })));

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (control.form === 'condition') onedit({ edit: 'condition', param, index, field: control.field, op: control.op, value: control.value });
    else if (control.form !== 'fixed') onedit({ edit: 'value', param, index, value: control.value });
  }
</script>

<form class="row wrap" onsubmit={submit}>
  {#if control.form === 'condition'}
    <Suggesting {id} {at} {param} label={t('Field')} isFocused={slot.text === null} bind:value={control.field} />
    <select aria-label={t('Comparison')} bind:value={control.op}>
      {#each Object.entries(comparisons) as [value, words] (value)}<option {value}>{t(words)}</option>{/each}
    </select>
    <input class="grow" type="text" aria-label={t('Value')} placeholder={t('empty')} bind:value={control.value} {@attach (input) => void (slot.text !== null && input.select())} />
  {:else if control.form === 'choice'}
    <select class="grow" aria-label={t('Value')} bind:value={control.value} {@attach (select) => select.focus()}>
      {#each control.options as [value, words] (value)}<option {value}>{words}</option>{/each}
    </select>
  {:else if control.form === 'text'}
    <Suggesting {id} {at} {param} label={t('Value')} bind:value={control.value} />
  {:else}
    <p class="grow muted">{t('This part cannot be changed in one line.')}</p>
  {/if}
  {#if slot.can_remove}<button type="button" disabled={session.isBusy} onclick={() => onedit({ edit: 'remove', param, index })}>{t('Remove')}</button>{/if}
  {#if control.form !== 'fixed'}<button class="primary" disabled={session.isBusy}>{t('Apply')}</button>{/if}
</form>

<style>
  form :global(input) { flex-basis: 5rem; }
</style>
