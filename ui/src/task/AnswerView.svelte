<!-- An answer's chart and rows, to sort, copy, export or find on disk. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import * as commands from '../commands';
  import { cell } from '../format';
  import { t } from '../language.svelte';
  import { Paged } from '../paged.svelte';
  import Icon from '../parts/Icon.svelte';
  import { session } from '../session.svelte';
  import { theme } from '../theme.svelte';
  import type { Answer, Sorting } from '../types';

  type Row = Answer['rows'][number];

  const IN_FULL = 100;
  const ONE_LINE = 48;
  const ROW_HEIGHT = 32;

  const { id, answer, followsChanges }: { id: string; answer: Answer; followsChanges: boolean } = $props();

  const paged = new Paged<Row>(ROW_HEIGHT);
  let sorting = $state.raw<Sorting | null>(null);
  let isCopied = $state(false);
  const isLong = $derived(answer.total_rows > IN_FULL);
  const numbers = $derived(isLong ? paged.visible : [...answer.rows.keys()]);
  const nameAt = $derived(answer.columns.indexOf('name'));
  const folderAt = $derived(answer.kinds.includes('size') ? answer.columns.indexOf('folder') : -1);
  const areFiles = $derived(nameAt >= 0 && folderAt >= 0);
  // An image follows the system's theme, and not the window's.
  const chart = $derived(
    answer.chart?.replace('@media(prefers-color-scheme:dark)', theme() === 'dark' ? '@media all' : '@media not all'),
  );

  $effect.pre(() => {
    const { total_rows, rows } = answer;
    untrack(() =>
      paged.reset(
        total_rows,
        async (skip, count) => (await commands.rows(id, sorting, skip, count)).rows,
        sorting ? undefined : rows,
      ),
    );
  });

  async function sortBy(column: number): Promise<void> {
    const wanted = { column, descending: sorting?.column === column && !sorting.descending };
    const first = await commands.rows(id, wanted, 0, IN_FULL);
    sorting = wanted;
    paged.reset(
      first.total_rows,
      async (skip, count) => (await commands.rows(id, wanted, skip, count)).rows,
      first.rows,
    );
  }

  async function copy(): Promise<void> {
    const text = commands.answerAsText(id, sorting).then((text) => new Blob([text], { type: 'text/plain' }));
    // The clipboard takes a promise, so that the click still counts when the text has come.
    await session.attempt(() =>
      navigator.clipboard.write([new ClipboardItem({ 'text/plain': text })]).then(() => (isCopied = true)),
    );
    setTimeout(() => (isCopied = false), 1500);
  }

  const isProse = (text: string) => text.length > ONE_LINE || text.includes('\n');
  const order = (column: number) =>
    sorting?.column !== column ? undefined : sorting.descending ? 'descending' : 'ascending';
</script>

{#if chart}<img alt={t('window-chart-description')} src="data:image/svg+xml,{encodeURIComponent(chart)}" />{/if}
{#if answer.columns.length * answer.total_rows > (followsChanges ? 0 : 1)}
  <div class="scroller ruled" {@attach paged.follow}>
    <table class={['data', { long: isLong }]} aria-rowcount={answer.total_rows + 1}>
      <thead>
        <tr>
          {#each answer.columns as column, index (index)}
            <th class={answer.kinds[index]} aria-sort={order(index)}>
              <button onclick={() => sortBy(index)}>
                {column}{#if sorting?.column === index}<span aria-hidden="true">
                    {sorting.descending ? ' ↓' : ' ↑'}
                  </span>{/if}
              </button>
            </th>
          {/each}
          {#if areFiles}<th><span class="unseen">{t('window-show-in-its-folder')}</span></th>{/if}
        </tr>
      </thead>
      <tbody>
        {#if isLong}<tr aria-hidden="true" style:height={paged.spaces[0]}></tr>{/if}
        {#each numbers as number (number)}
          {const row = $derived(paged.at(number))}
          <tr style:height="{ROW_HEIGHT}px" aria-rowindex={number + 2}>
            {#each answer.kinds as kind, index (index)}<td class={[kind, { prose: isProse(row?.[index] ?? '') }]}>
                {cell(row?.[index] ?? null, kind)}
              </td>{/each}
            {#if areFiles}
              <td class="reveal">
                <button
                  class="icon"
                  title={t('window-show-in-its-folder')}
                  aria-label={t('window-show-in-its-folder')}
                  onclick={() => session.attempt(() => commands.reveal(`${row?.[folderAt]}/${row?.[nameAt]}`))}
                >
                  <Icon name="Places" />
                </button>
              </td>
            {/if}
          </tr>
        {/each}
        {#if isLong}<tr aria-hidden="true" style:height={paged.spaces[1]}></tr>{/if}
      </tbody>
    </table>
  </div>
  <div class="row compact tools ruled">
    <span class="grow"></span>
    <button class="quiet" onclick={copy}>{t(isCopied ? 'window-copied' : 'window-copy')}</button>
    <button class="quiet" onclick={() => session.attempt(() => commands.saveAnswer(id, sorting, 'answer.csv'))}>
      {t('window-export')}
    </button>
    {#if chart}<button
        class="quiet"
        onclick={() => session.attempt(() => commands.saveAnswer(id, sorting, 'chart.svg'))}
      >
        {t('window-save-chart')}
      </button>{/if}
  </div>
{/if}

<style>
  img {
    display: block;
    max-width: 100%;
    margin: 0 auto 0.6rem;
  }
  th {
    z-index: 1;
  }
  th button {
    padding: 0;
    border: 0;
    background: none;
  }
  td {
    padding-block: 0.25rem;
    white-space: nowrap;
  }
  .prose {
    min-width: 18rem;
    white-space: pre-wrap;
  }
  .number,
  .size {
    text-align: right;
  }
  .long td {
    max-width: 20rem;
    overflow: hidden;
    text-overflow: ellipsis;
    white-space: nowrap;
  }
  .reveal {
    width: 2.6rem;
    padding: 0;
    line-height: 1;
  }
  .tools {
    gap: 0;
    padding: 0.15rem 0.5rem;
  }
</style>
