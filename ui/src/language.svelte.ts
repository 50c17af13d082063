// The window's own words. Every key needs a translation, or the checker fails.
import type { Language } from './types';
import { zh } from './zh';

export type Words = keyof typeof zh;

export const language = $state<{ current: Language }>({ current: 'en' });

/** Fills `{0}`, `{1}` and so on. */
export function t(words: Words, ...values: (string | number)[]): string {
  const text: string = language.current === 'zh' ? zh[words] : words;
  return text.replace(/\{(\d)\}/g, (_, index: string) => values[Number(index)]?.toLocaleString() ?? '');
}

export function locale(): string | undefined {
  if (language.current === 'zh') return 'zh-CN';
  return navigator.language.startsWith('en-') ? navigator.language : 'en';
}
