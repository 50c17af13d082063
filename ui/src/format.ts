import type { FieldKind } from './types';

const SIZE_UNITS = ['B', 'KB', 'MB', 'GB', 'TB'];

export function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), SIZE_UNITS.length - 1);
  const amount = (bytes / 1000 ** power).toLocaleString(undefined, { maximumFractionDigits: power ? 1 : 0 });
  return `${amount} ${SIZE_UNITS[power]}`;
}

/** Numbers other than sizes stay the text that they came as, so that no digit is lost. */
export function cell(value: string | null, kind: FieldKind | undefined): string {
  if (value === null) return '';
  if (kind === 'size') return size(Number(value));
  return kind === 'date' ? value.replace('T', ' ') : value;
}

export function day(timestamp: string): string {
  const date = new Date(timestamp);
  if (date.toDateString() === new Date().toDateString()) return 'Today';
  return date.toLocaleDateString(undefined, { dateStyle: 'full' });
}

export function time(timestamp: string): string {
  return new Date(timestamp).toLocaleTimeString(undefined, { timeStyle: 'short' });
}
