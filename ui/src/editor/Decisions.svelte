<!-- The category that the model chose for each value. Changing one previews the plan again. -->
<script lang="ts">
  import { t } from '../language.svelte';
  import { session } from '../session.svelte';
  import type { Edit, Slot } from '../types';

  const { slots, onedit }: { slots: Slot[]; onedit: (edit: Edit) => void } = $props();
</script>

<ul aria-label={t('window-categories')}>
  {#each slots as { param, index, lead, control } (lead)}
    {#if control.form === 'choice'}
      <li>
        <label class="row">
          <bdi class="grow clipped" title={lead}>{lead}</bdi>
          <select
            value={control.value}
            disabled={session.isBusy}
            onchange={({ currentTarget }) => onedit({ edit: 'value', param, index, value: currentTarget.value })}
          >
            {#each control.options as [value, words] (value)}<option {value}>
                {words || t('window-empty')}
              </option>{/each}
          </select>
        </label>
      </li>
    {/if}
  {/each}
</ul>

<style>
  ul {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(17rem, 1fr));
    gap: 0.3rem 1.5rem;
    max-height: 14rem;
    margin: 0;
    padding: 0.6rem;
    overflow-y: auto;
    border-radius: 8px;
    background: var(--side);
    list-style: none;
  }
  bdi {
    text-align: right;
  }
  select {
    width: 9rem;
    padding-block: 0.15rem;
  }
</style>
