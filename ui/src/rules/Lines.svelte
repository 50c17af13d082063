<!-- A list that is typed with one entry on each line. -->
<script lang="ts">
  let {
    entries = $bindable(),
    label,
    placeholder,
  }: { entries: string[]; label: string; placeholder: string } = $props();

  let typed = $state('');
  const entriesIn = (text: string) =>
    text
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean);
  // What was typed keeps its blank lines and spaces for as long as it stands for the entries.
  const shown = () => (entriesIn(typed).join('\n') === entries.join('\n') ? typed : entries.join('\n'));

  function onTyped(text: string): void {
    typed = text;
    entries = entriesIn(text);
  }
</script>

<label class="stack grow small">
  {label} <textarea rows="2" aria-label={label} {placeholder} bind:value={shown, onTyped}></textarea>
</label>

<style>
  label {
    gap: 0.2rem;
  }
</style>
