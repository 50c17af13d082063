// Keys that press a button of the latest card that has it. The button says which by `data-shortcut`.

export const shortcuts = { approve: 'Ctrl+Shift+Enter', undo: 'Ctrl+Shift+Backspace' };

const byKey: Record<string, keyof typeof shortcuts> = { Enter: 'approve', Backspace: 'undo' };

/** A button that is out of sight is only brought into view, so that nothing is approved unseen. */
export function pressByShortcut(event: KeyboardEvent): void {
  const name = (event.ctrlKey || event.metaKey) && event.shiftKey && !event.repeat ? byKey[event.key] : undefined;
  if (!name || document.querySelector('dialog[open]')) return;
  event.preventDefault();
  const button = [...document.querySelectorAll<HTMLButtonElement>(`[data-shortcut=${name}]`)].at(-1);
  if (!button) return;
  const { x, y, width, height } = button.getBoundingClientRect();
  if (button.contains(document.elementFromPoint(x + width / 2, y + height / 2))) button.click();
  else button.scrollIntoView({ block: 'end' });
}
