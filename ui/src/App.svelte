<script lang="ts">
  import { onMount } from 'svelte';
  import Progress from './Progress.svelte';
  import Ask from './screens/Ask.svelte';
  import History from './screens/History.svelte';
  import Model from './screens/Model.svelte';
  import Places from './screens/Places.svelte';
  import Templates from './screens/Templates.svelte';
  import { session, type Screen } from './session.svelte';

  const screens = { Ask, History, Places, Templates, Model };
  const names = Object.keys(screens) as Screen[];
  const Current = $derived(screens[session.screen]);

  onMount(() => void session.start());
</script>

<svelte:window onfocus={() => session.refresh()} />

<div class="app">
  <nav aria-label="Sections">
    <p class="brand">Belay</p>
    {#each names as name (name)}
      <button aria-current={session.screen === name ? 'page' : undefined} onclick={() => (session.screen = name)}>
        {name}
      </button>
    {/each}
    <p class="state small muted">
      <span class={['dot', { ready: session.model && !session.isWarming }]}></span>
      {#if !session.model}No model yet{:else if session.isWarming}Model loading{:else}Model ready{/if}
    </p>
  </nav>
  <main>
    {#if session.notice}
      <div class="notice row" role="alert">
        <p class="grow">{session.notice}</p>
        <button class="quiet" onclick={() => (session.notice = null)}>Dismiss</button>
      </div>
    {/if}
    {#if session.isLoaded}
      <div class="screen"><Current /></div>
    {/if}
    {#if session.isBusy && session.screen !== 'Ask'}
      <div class="working"><Progress /></div>
    {/if}
  </main>
</div>

<style>
  .app { display: grid; grid-template-columns: 11.5rem minmax(0, 1fr); height: 100vh; }
  nav { display: flex; flex-direction: column; gap: 2px; padding: 1.1rem 0.7rem; border-right: 1px solid var(--line); background: var(--side); }
  .brand { margin: 0.6rem 0.9rem 1.1rem; color: var(--accent); font-size: 1.3rem; font-weight: 700; letter-spacing: -0.02em; }
  nav button { border-color: transparent; background: none; color: var(--muted); text-align: left; }
  nav button[aria-current] { border-color: var(--line); background: var(--card); color: var(--text); }
  .state { margin: auto 0 0 0.9rem; }
  .dot { display: inline-block; width: 0.55rem; height: 0.55rem; margin-right: 0.3rem; border-radius: 50%; background: var(--caution); }
  .dot.ready { background: var(--accent); }
  main { display: flex; flex-direction: column; min-height: 0; }
  .screen { flex: 1; min-height: 0; overflow-y: auto; }
  .notice { padding: 0.5rem 2rem; background: var(--caution-tint); color: var(--caution); }
  .working { padding: 0.6rem 2rem; border-top: 1px solid var(--line); background: var(--card); }
</style>
