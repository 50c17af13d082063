<!-- The request box. Enter sends a request or takes a completion, and never approves. -->
<script lang="ts">
  import * as commands from '../commands';
  import { t } from '../language.svelte';
  import { session } from '../session.svelte';
  import Icon from './Icon.svelte';

  const MENTION = /(?<![\w.])@([^@\s]*)$/;
  /** After a pause of this many milliseconds, the model starts to read what has been typed. */
  const PAUSE = 400;
  const MOST_LINES = 6;

  let box = $state<HTMLTextAreaElement>();
  let completions = $state.raw<string[]>([]);
  let chosen = $state(0);
  /** Which of the sent requests the arrow keys last brought back. */
  let recalled = 0;
  const canSend = $derived(!session.isBusy && session.model !== undefined);

  const beforeCaret = () => session.draft.slice(0, box?.selectionStart ?? session.draft.length);

  async function oninput(): Promise<void> {
    void session.loadModel();
    const text = beforeCaret();
    const typed = MENTION.exec(text)?.[1];
    const found = typed === undefined ? [] : await commands.complete(typed);
    if (text !== beforeCaret()) return;
    completions = found;
    chosen = 0;
  }

  function take(name: string): void {
    const start = beforeCaret();
    session.draft = start.replace(MENTION, () => `${name} `) + session.draft.slice(start.length);
    completions = [];
  }

  function recall(step: number): void {
    const from = session.draft === '' ? session.sent.length : recalled;
    recalled = Math.max(from + step, 0);
    session.draft = session.sent[recalled] ?? '';
  }

  function keysNow(): Record<string, () => void> {
    const name = completions[chosen];
    if (name !== undefined) {
      return {
        ArrowDown: () => (chosen = (chosen + 1) % completions.length),
        ArrowUp: () => (chosen = (chosen + completions.length - 1) % completions.length),
        Enter: () => take(name),
        Tab: () => take(name),
        Escape: () => (completions = []),
      };
    }
    const wouldLoseNothing = session.draft === '' || session.draft === session.sent[recalled];
    return wouldLoseNothing ? { Enter: send, ArrowUp: () => recall(-1), ArrowDown: () => recall(1) } : { Enter: send };
  }

  function onkeydown(event: KeyboardEvent): void {
    const action = event.isComposing || event.shiftKey ? undefined : keysNow()[event.key];
    if (action) event.preventDefault();
    action?.();
  }

  function send(): void {
    if (session.draft.trim() === '' || !canSend) return;
    void session.ask(session.draft);
    session.draft = '';
    completions = [];
  }

  $effect(() => {
    void session.draft;
    if (!box) return;
    box.rows = 1;
    while (box.rows < MOST_LINES && box.scrollHeight > box.clientHeight + 1) box.rows += 1;
  });

  $effect(() => {
    const typed = session.draft;
    if (typed.trim() === '' || session.replyingTo || !session.model) return;
    const timer = setTimeout(() => void session.attempt(() => commands.readAhead(typed)), PAUSE);
    return () => clearTimeout(timer);
  });

  $effect(() => {
    void session.replyingTo;
    box?.focus();
  });
</script>

<div class="row composer">
  <ul id="completions" class="card" role="listbox" aria-label={t('window-places')} hidden={completions.length === 0}>
    {#each completions as name, index (name)}
      <li
        id="completion-{index}"
        role="option"
        aria-selected={index === chosen}
        onpointerdown={(event) => (event.preventDefault(), take(name))}
      >
        {name}
      </li>
    {/each}
  </ul>
  {#if session.replyingTo}
    <button class="earlier row" title={t('window-follow-latest')} onclick={() => (session.replyingTo = null)}>
      <span class="clipped">{t('window-following', { title: session.replyingTo.title })}</span><Icon name="close" />
    </button>
  {/if}
  <textarea
    class="grow"
    aria-label={t('window-request')}
    aria-autocomplete="list"
    aria-controls="completions"
    aria-activedescendant={completions.length > 0 ? `completion-${chosen}` : undefined}
    placeholder={t(session.model ? 'window-request-placeholder' : 'window-choose-model-first')}
    autocomplete="off"
    bind:value={session.draft}
    bind:this={box}
    {oninput}
    {onkeydown}
    onblur={() => (completions = [])}></textarea>
  <button class="primary" disabled={!canSend} onclick={send}>{t('window-send')}</button>
</div>

<style>
  .composer {
    position: relative;
    align-items: flex-end;
  }
  textarea {
    padding-inline: 0.7rem;
    resize: none;
  }
  .composer textarea,
  .composer button {
    padding-block: 0.62rem;
    border-radius: 9px;
  }
  .earlier {
    max-width: 35%;
    font-weight: 400;
  }
  ul {
    position: absolute;
    bottom: calc(100% + 0.4rem);
    z-index: 3;
    min-width: 16rem;
    padding: 0.3rem;
    box-shadow: 0 4px 18px rgb(0 0 0 / 14%);
  }
  li {
    padding: 0.25rem 0.6rem;
    border-radius: 6px;
    cursor: pointer;
  }
  li[aria-selected='true'] {
    background: var(--tint);
  }
</style>
