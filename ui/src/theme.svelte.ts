import { MediaQuery } from 'svelte/reactivity';
import { session } from './session.svelte';
import type { Theme } from './types';

const prefersDark = new MediaQuery('prefers-color-scheme: dark');

/** The one that the person chose, or else the system's. */
export function theme(): Theme {
  return session.preferences?.theme ?? (prefersDark.current ? 'dark' : 'light');
}
