<!-- The request box. Enter sends a request or takes a completion, and never approves. -->
<script lang="ts" module>
  // It outlasts a change of screen.
  let request = $state('');
</script>

<script lang="ts">
  import { api } from '../api';
  import { t } from '../language.svelte';
  import { session } from '../session.svelte';
  import Icon from './Icon.svelte';

  const MENTION = /(?<![\w.])@([^@\s]*)$/;
  /** After a pause of this many milliseconds, the model starts to read what has been typed. */
  const PAUSE = 400;

  let box = $state<HTMLInputElement>();
  let completions = $state.raw<string[]>([]);
  let chosen = $state(0);

  const beforeCaret = () => request.slice(0, box?.selectionStart ?? request.length);

  async function oninput(): Promise<void> {
    void session.warm();
    const text = beforeCaret();
    const typed = MENTION.exec(text)?.[1];
    const found = typed === undefined ? [] : await api.complete(typed);
    if (text === beforeCaret()) [completions, chosen] = [found, 0];
  }

  function take(name: string): void {
    const start = beforeCaret();
    [request, completions] = [start.replace(MENTION, () => `${name} `) + request.slice(start.length), []];
  }

  function onkeydown(event: KeyboardEvent): void {
    const name = completions[chosen];
    if (name === undefined || event.isComposing) return;
    const actions: Record<string, () => void> = {
      ArrowDown: () => (chosen = (chosen + 1) % completions.length),
      ArrowUp: () => (chosen = (chosen + completions.length - 1) % completions.length),
      Enter: () => take(name),
      Tab: () => take(name),
      Escape: () => (completions = []),
    };
    if (event.key in actions) event.preventDefault();
    actions[event.key]?.();
  }

  function submit(event: SubmitEvent): void {
    event.preventDefault();
    if (request.trim() === '' || session.isBusy) return;
    void session.ask(request);
    [request, completions] = ['', []];
  }

  $effect(() => {
    const typed = request;
    if (typed.trim() === '' || session.replyingTo) return;
    const timer = setTimeout(() => void session.attempt(() => api.readAhead(typed)), PAUSE);
    return () => clearTimeout(timer);
  });

  $effect(() => {
    void session.replyingTo;
    box?.focus();
  });
</script>

<form class="row" onsubmit={submit}>
  <ul id="completions" class="card" role="listbox" aria-label={t('Places')} hidden={completions.length === 0}>
    {#each completions as name, index (name)}
      <li id="completion-{index}" role="option" aria-selected={index === chosen} onpointerdown={(event) => (event.preventDefault(), take(name))}>{name}</li>
    {/each}
  </ul>
  {#if session.replyingTo}
    <button type="button" class="earlier row" title={t('Start afresh instead')} onclick={() => (session.replyingTo = null)}>
      <span class="clipped">{t('After: {0}', session.replyingTo.title)}</span><Icon name="close" />
    </button>
  {/if}
  <input class="grow" type="text" role="combobox" aria-label={t('Request')} aria-controls="completions" aria-expanded={completions.length > 0} aria-activedescendant={completions.length > 0 ? `completion-${chosen}` : undefined} placeholder={t('Ask Belay…  Type @ for a place')} autocomplete="off" bind:value={request} bind:this={box} {oninput} {onkeydown} onblur={() => (completions = [])} />
  <button class="primary" disabled={session.isBusy}>{t('Send')}</button>
</form>

<style>
  form { position: relative; }
  form input, form button { padding-block: 0.62rem; border-radius: 9px; }
  .earlier { max-width: 35%; font-weight: 400; }
  ul { position: absolute; bottom: calc(100% + 0.4rem); z-index: 3; min-width: 16rem; padding: 0.3rem; box-shadow: 0 4px 18px rgb(0 0 0 / 14%); }
  li { padding: 0.25rem 0.6rem; border-radius: 6px; cursor: pointer; }
  li[aria-selected='true'] { background: var(--tint); }
</style>
