<script lang="ts">
  const strokes = {
    Ask: 'M3 4.5h14v9H9l-3.5 3v-3H3z',
    History: 'M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14M10 6.5V10l2.5 1.5',
    Routines: 'M4 9a4 4 0 0 1 4-4h8m-2.5-2.5L16 5l-2.5 2.5M16 11a4 4 0 0 1-4 4H4m2.5-2.5L4 15l2.5 2.5',
    Places: 'M2.5 4.5h5l2 2h8v9h-15z',
    Rules: 'M10 2.5l6 2.2V10c0 3.5-2.5 6-6 7.5C6.5 16 4 13.5 4 10V4.7z',
    Settings: 'M3 6h7m4 0h3M3 14h3m4 0h7M12 4a2 2 0 1 0 0 4 2 2 0 0 0 0-4M8 12a2 2 0 1 0 0 4 2 2 0 0 0 0-4',
    close: 'M5.5 5.5l9 9m0-9l-9 9',
    done: 'M4.5 10.5l3.5 3.5 7.5-8',
    plus: 'M10 5v10M5 10h10',
  };

  const { name }: { name: keyof typeof strokes } = $props();
</script>

<svg viewBox="0 0 20 20" aria-hidden="true"><path d={strokes[name]} /></svg>

<style>
  svg {
    flex: none;
    width: 1.2em;
    height: 1.2em;
    fill: none;
    stroke: currentcolor;
    stroke-width: 1.5;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
</style>
