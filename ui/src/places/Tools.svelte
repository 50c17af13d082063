<!-- A server's tools, to enable one by one and to call. -->
<script lang="ts">
  import { messageOf } from '../api';
  import * as commands from '../commands';
  import { t } from '../language.svelte';
  import Modal from '../parts/Modal.svelte';
  import { session } from '../session.svelte';
  import type { ToolInfo } from '../types';

  const { service, onclose }: { service: string; onclose: () => void } = $props();

  let tools = $state<ToolInfo[]>([]);
  let problem = $state('');
  let called = $state<ToolInfo | null>(null);
  let typed = $state<Record<string, string>>({});

  $effect(() => {
    void commands.tools(service).then(
      (all) => (tools = all),
      (failure) => (problem = messageOf(failure)),
    );
  });

  /** What is not JSON stays text, and the schema then says what is wrong with it. */
  function value(name: string, text: string): unknown {
    try {
      return called?.schema.properties?.[name]?.type === 'string' ? text : JSON.parse(text);
    } catch {
      return text;
    }
  }

  function startCall(tool: ToolInfo): void {
    called = tool;
    typed = {};
  }

  function call(event: SubmitEvent, tool: string): void {
    event.preventDefault();
    const values = Object.entries(typed)
      .filter(([, text]) => text)
      .map(([name, text]) => [name, value(name, text)]);
    void session.act(() => commands.callTool(service, tool, Object.fromEntries(values)));
    onclose();
  }
</script>

<Modal title={called?.name ?? service} {onclose}>
  {#if called}
    {const { name: tool, schema } = $derived(called)}
    <form class="stack" onsubmit={(event) => call(event, tool)}>
      {#each Object.entries(schema.properties ?? {}) as [name, { type, description }] (name)}
        <label class="stack small">
          {t('window-tool-argument', { name, type: String(type ?? 'JSON') })}<input
            type="text"
            placeholder={description}
            required={schema.required?.includes(name)}
            bind:value={typed[name]}
          />
        </label>
      {/each}
      <div class="row">
        <span class="grow"></span><button type="button" onclick={() => (called = null)}>
          {t('window-go-back')}
        </button><button class="primary">{t('window-preview-call')}</button>
      </div>
    </form>
  {:else}
    {#if tools.length === 0}<p class={problem ? 'caution' : 'muted'} role="status">
        {problem || t('window-asking-server')}
      </p>{/if}
    <ul class="scroller rows">
      {#each tools as tool (tool.name)}
        <li class="row compact">
          <label class="row grow">
            <input
              type="checkbox"
              aria-label={tool.name}
              disabled={session.isBusy}
              bind:checked={tool.is_enabled}
              onchange={() => session.run(() => commands.enableTool(service, tool.name, tool.is_enabled))}
            />
            <span class="grow">
              <strong>{tool.name}</strong><br /><span class="muted small">{tool.description}</span>
            </span>
          </label>
          {#if tool.is_enabled}<button disabled={session.isBusy} onclick={() => startCall(tool)}>
              {t('window-call')}
            </button>{/if}
        </li>
      {/each}
    </ul>
    <div class="row">
      <span class="grow"></span><button class="primary" onclick={onclose}>{t('window-close')}</button>
    </div>
  {/if}
</Modal>

<style>
  li {
    padding: 0.4rem 0.2rem;
  }
  label.stack {
    gap: 0.2rem;
  }
</style>
