<script lang="ts">
  import { untrack } from 'svelte';
  import { t, type MessageId } from '../language.svelte';
  import { session } from '../session.svelte';
  import type { Edit, Op, Slot } from '../types';
  import Suggesting from './Suggesting.svelte';

  const comparisons: Record<Op, MessageId> = {
    '=': 'window-op-is',
    '!=': 'window-op-is-not',
    contains: 'window-op-contains',
    starts_with: 'window-op-starts-with',
    ends_with: 'window-op-ends-with',
    in: 'window-op-one-of',
    '<': 'window-op-under',
    '<=': 'window-op-at-most',
    '>': 'window-op-over',
    '>=': 'window-op-at-least',
  };

  const { id, at, slot, onedit }: { id: string; at: number; slot: Slot; onedit: (edit: Edit) => void } = $props();

  const { param, index } = $derived(slot);
  const control = $state(untrack(() => ({ ...slot.control })));

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (control.form === 'condition')
      onedit({ edit: 'condition', param, index, field: control.field, op: control.op, value: control.value });
    else if (control.form !== 'fixed') onedit({ edit: 'value', param, index, value: control.value });
  }
</script>

<form class="row wrap" onsubmit={submit}>
  {#if control.form === 'condition'}
    <Suggesting {id} {at} {param} label={t('window-field')} isFocused={slot.text === null} bind:value={control.field} />
    <select aria-label={t('window-comparison')} bind:value={control.op}>
      {#each Object.entries(comparisons) as [value, words] (value)}<option {value}>{t(words)}</option>{/each}
    </select>
    <input
      class="grow"
      type="text"
      aria-label={t('window-value')}
      placeholder={t('window-empty')}
      bind:value={control.value}
      {@attach (input) => void (slot.text !== null && input.select())}
    />
  {:else if control.form === 'choice'}
    <select class="grow" aria-label={t('window-value')} bind:value={control.value} {@attach (select) => select.focus()}>
      {#each control.options as [value, words] (value)}<option {value}>{words}</option>{/each}
    </select>
  {:else if control.form === 'text'}
    <Suggesting {id} {at} {param} label={t('window-value')} bind:value={control.value} />
  {:else}
    <p class="grow muted">{t('window-part-is-fixed')}</p>
  {/if}
  {#if slot.can_remove}<button
      type="button"
      disabled={session.isBusy}
      onclick={() => onedit({ edit: 'remove', param, index })}
    >
      {t('window-remove')}
    </button>{/if}
  {#if control.form !== 'fixed'}<button class="primary" disabled={session.isBusy}>{t('window-apply')}</button>{/if}
</form>

<style>
  form :global(input) {
    flex-basis: 5rem;
  }
</style>
