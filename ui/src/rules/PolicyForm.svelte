<script lang="ts">
  import { api } from '../api';
  import { t } from '../language.svelte';
  import Icon from '../parts/Icon.svelte';
  import { session } from '../session.svelte';
  import type { Policy } from '../types';
  import Lines from './Lines.svelte';
  import { rulings } from './words';

  const limits = { files: 'Files', rows: 'Rows', recipients: 'Recipients', days: 'Days searched' } as const;
  const callers = { window: 'the window', terminal: 'the terminal', routine: 'a routine', agent: 'another agent' } as const;

  let { policy = $bindable() }: { policy: Policy } = $props();

  let skills = $state.raw<string[]>([]);
  void api.skills().then((ids) => (skills = [...new Set(ids.map((id) => id.replace(/\..*/, '.*'))), ...ids].sort()));

  const places = $derived(session.places.map(({ name }) => name));
  const including = (all: string[], own: string | null) => (own === null || all.includes(own) ? all : [...all, own]);
</script>

<ul class="card rows">
  <li><label class="row padded"><input type="checkbox" bind:checked={policy.observe} /> <span><strong>{t('Observe mode.')}</strong> <span class="muted">{t('Preview and record, and change nothing.')}</span></span></label></li>
  <li>
    <label class="row padded">
      <input type="checkbox" bind:checked={() => policy.levels.read?.includes(3) ?? false, (asks) => (policy.levels = { ...policy.levels, read: asks ? [1, 2, 3] : [1, 2] })} />
      <span><strong>{t('Ask before reading too.')}</strong> <span class="muted">{t('Even a question waits for approval.')}</span></span>
    </label>
  </li>
</ul>

<h2>{t('By skill, place and caller. The first that matches counts.')}</h2>
<ol class="card rows compact">
  {#each policy.rule as rule, index (rule)}
    <li class="row wrap padded">
      <select aria-label={t('Verdict')} bind:value={rule.verdict}>
        {#each Object.entries(rulings) as [value, words] (value)}<option {value}>{t(words)}</option>{/each}
      </select>
      <select class="grow" aria-label={t('Skill')} bind:value={rule.skill}>
        <option value={null}>{t('Any skill')}</option>
        {#each including(skills, rule.skill) as value (value)}<option {value}>{value}</option>{/each}
      </select>
      <select class="grow" aria-label={t('Place')} bind:value={rule.place}>
        <option value={null}>{t('Any place')}</option>
        {#each including(places, rule.place) as value (value)}<option {value}>{value}</option>{/each}
      </select>
      <select class="grow" aria-label={t('Caller')} bind:value={rule.caller}>
        <option value={null}>{t('From anyone')}</option>
        {#each Object.entries(callers) as [value, words] (value)}<option {value}>{t('From {0}', t(words))}</option>{/each}
        {#if rule.caller?.includes(':')}<option value={rule.caller}>{rule.caller}</option>{/if}
      </select>
      <button class="icon" aria-label={t('Remove this rule')} onclick={() => policy.rule.splice(index, 1)}><Icon name="close" /></button>
    </li>
  {/each}
  <li class="adder"><button class="quiet" onclick={() => policy.rule.push({ name: null, skill: null, place: null, caller: null, verdict: 'ask' })}>{t('Add a rule')}</button></li>
</ol>

<h2>{t('The most that one task may touch')}</h2>
<div class="card row wrap padded compact limits">
  {#each Object.entries(limits) as [name, words] (name)}
    <label class="stack small">{t(words)} <input type="number" min="0" placeholder={t('No limit')} bind:value={policy.limits[name as keyof typeof limits]} /></label>
  {/each}
</div>

<h2>{t('Never changed, one on each line')}</h2>
<div class="card row padded">
  <Lines label={t('Paths')} placeholder="Documents/Tax" bind:entries={policy.protected.paths} />
  <Lines label={t('Columns')} placeholder="shop.customers.email" bind:entries={policy.protected.columns} />
</div>

<h2>{t('Other agents see only what you grant')}</h2>
<ul class="card rows compact">
  {#each policy.grant as grant, index (grant)}
    <li class="row padded">
      <input type="text" aria-label={t('Agent name')} placeholder={t('Agent name')} bind:value={grant.agent} />
      <span class="row wrap grow">
        {#each [...new Set([...places, ...grant.places])] as value (value)}<label class="row"><input type="checkbox" {value} bind:group={grant.places} /> {value}</label>{/each}
      </span>
      <button class="icon" aria-label={t('Remove {0}', grant.agent)} onclick={() => policy.grant.splice(index, 1)}><Icon name="close" /></button>
    </li>
  {/each}
  <li class="adder"><button class="quiet" onclick={() => policy.grant.push({ agent: '', places: [] })}>{t('Add an agent')}</button></li>
</ul>

<style>
  h2 { margin-top: 1.25rem; }
  .adder { padding: 0.3rem 0.5rem; }
  .limits { gap: 1.25rem; }
  label.stack { gap: 0.2rem; }
  select.grow { flex-basis: 7rem; }
</style>
