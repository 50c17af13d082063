// The backend's events and failures, and what the generated `commands.ts` lacks.
import { invoke } from '@tauri-apps/api/core';
import { listen } from '@tauri-apps/api/event';
import { reverse } from './commands';
import type { ErrorCode, Update } from './types';

/** What a failed command throws. Code decides by `code`; `message` is only for the person. */
export interface Failure {
  code: ErrorCode;
  message: string;
}

export const undo = (id: string, beside = false) => reverse(id, false, beside);
export const redo = (id: string) => reverse(id, true, false);
export const stop = () => invoke<null>('stop');

export const onUpdate = (hear: (update: Update) => void) =>
  listen<[string, Update]>('update', ({ payload: [label, update] }) => hear({ ...update, label }));
export const onNotice = (hear: (text: string) => void) => listen<string>('notice', (event) => hear(event.payload));
export const onRecorded = (hear: () => void) => listen('recorded', hear);
export const onResting = (hear: () => void) => listen('resting', hear);
export const onDrop = (hear: (paths: string[]) => void) =>
  listen<{ paths: string[] }>('tauri://drag-drop', (event) => hear(event.payload.paths));

function isFailure(thrown: unknown): thrown is Failure {
  return typeof thrown === 'object' && thrown !== null && 'code' in thrown && 'message' in thrown;
}

/** Tauri itself throws a string, as when an argument has the wrong type. */
export function messageOf(thrown: unknown): string {
  return thrown instanceof Error || isFailure(thrown) ? thrown.message : String(thrown);
}
