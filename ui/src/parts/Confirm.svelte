<!-- For what cannot be undone. The safe button comes first, so it has the focus. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { t } from '../language.svelte';
  import Modal from './Modal.svelte';

  const {
    action,
    onconfirm,
    onclose,
    children,
  }: { action: string; onconfirm: () => void; onclose: () => void; children: Snippet } = $props();

  function confirm(): void {
    onconfirm();
    onclose();
  }
</script>

<Modal title={t('window-this-cannot-be-undone')} {onclose}>
  {@render children()}
  <div class="row">
    <span class="grow"></span>
    <button onclick={onclose}>{t('window-go-back')}</button>
    <button class="danger" onclick={confirm}>{action}</button>
  </div>
</Modal>
