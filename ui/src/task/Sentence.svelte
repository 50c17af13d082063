<script lang="ts">
  import type { Phrase } from '../types';

  const { phrases }: { phrases: Phrase[] } = $props();
</script>

<span class="sentence">
  {#each phrases as phrase, step (step)}
    {#if step > 0}<span class="muted">→</span>{/if}
    {#each phrase as { part, text }, index (index)}
      <bdi class={part}>{text}</bdi>
    {/each}
  {/each}
</span>

<style>
  .sentence {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: 0.25rem 0.35rem;
  }
  .words {
    color: var(--muted);
  }
  .words:first-child::first-letter {
    text-transform: uppercase;
  }
  .choice {
    padding: 0 0.45rem;
    border-radius: 5px;
    background: var(--tint);
    overflow-wrap: anywhere;
  }
</style>
