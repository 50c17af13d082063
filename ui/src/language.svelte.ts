// The window's own words, which are in the same Fluent files as the backend's.
import { FluentBundle, FluentResource } from '@fluent/bundle';
import english from '../../src-tauri/core/message/en.ftl?raw';
import chinese from '../../src-tauri/core/message/zh.ftl?raw';
import type { Language } from './types';

/** Always write one as a whole literal, so that a test can find it and look for it in both files. */
export type MessageId = `window-${string}`;

export const language = $state<{ current: Language }>({ current: 'en' });

const bundles: Record<Language, FluentBundle> = { en: bundleOf('en', english), zh: bundleOf('zh-CN', chinese) };

function bundleOf(locale: string, source: string): FluentBundle {
  // The marks that isolate an argument would end up in copied text and in suggested requests.
  const bundle = new FluentBundle(locale, { useIsolating: false });
  bundle.addResource(new FluentResource(source));
  return bundle;
}

export function t(id: MessageId, values: Record<string, string | number> = {}): string {
  const bundle = bundles[language.current];
  const pattern = bundle.getMessage(id)?.value;
  // Given a list for its errors, Fluent shows a missing argument's name and does not throw.
  return pattern ? bundle.formatPattern(pattern, values, []) : id;
}

export function locale(): string | undefined {
  if (language.current === 'zh') return 'zh-CN';
  return navigator.language.startsWith('en-') ? navigator.language : 'en';
}
