<script lang="ts">
  import type { Snippet } from 'svelte';

  const { title, onclose, children }: { title: string; onclose: () => void; children: Snippet } = $props();
</script>

<dialog class="card" aria-label={title} {onclose} {@attach (dialog) => dialog.showModal()}>
  <h2>{title}</h2>
  <div class="stack">{@render children()}</div>
</dialog>

<style>
  dialog {
    width: 38rem;
    padding: 1.25rem 1.5rem;
    color: inherit;
  }
  dialog::backdrop {
    background: rgb(0 0 0 / 45%);
  }
  h2 {
    margin: 0 0 0.7rem;
    color: inherit;
    font-size: 1.2rem;
  }
</style>
