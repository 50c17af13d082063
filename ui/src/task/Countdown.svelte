<script lang="ts">
  import { t } from '../language.svelte';

  const { until }: { until: string } = $props();

  let now = $state(Date.now());
  const seconds = $derived(Math.ceil((Date.parse(until) - now) / 1000));

  $effect(() => {
    const timer = setInterval(() => (now = Date.now()), 250);
    return () => clearInterval(timer);
  });
</script>

<span class="muted" role="timer">{seconds > 0 ? t('window-sending-in', { seconds }) : t('window-sending')}</span>
