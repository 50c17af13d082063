// The window's commands, typed. `types.ts` is generated from the Rust types.
import { invoke } from '@tauri-apps/api/core';
import { listen } from '@tauri-apps/api/event';
import type { MailAccount, ModelInfo, Naming, Place, Report, Template, Update } from './types';

export const api = {
  ask: (request: string) => invoke<Report>('ask', { request }),
  answer: (id: string, reply: string) => invoke<Report>('answer', { id, reply }),
  approve: (task: Report) => invoke<Report>('approve', { id: task.id, preview: task.preview }),
  reject: (id: string) => invoke<Report>('reject', { id }),
  untick: (id: string, item: string) => invoke<Report>('untick', { id, item }),
  undo: (id: string, beside = false) => invoke<Report>('reverse', { id, redo: false, beside }),
  redo: (id: string) => invoke<Report>('reverse', { id, redo: true, beside: false }),
  resume: (id: string) => invoke<Report>('resume', { id }),
  stop: () => invoke<null>('stop'),
  history: (count: number) => invoke<Report[]>('history', { count }),
  show: (id: string, limit?: number) => invoke<Report>('show', { id, limit }),
  places: () => invoke<Place[]>('places'),
  addFolder: (path: string, naming: Naming) => invoke<Place>('add_folder', { path, naming }),
  addDatabase: (location: string, password: string | null, naming: Naming) =>
    invoke<Place>('add_database', { location, password, naming }),
  addMail: (account: MailAccount, naming: Naming) => invoke<Place>('add_mail', { account, naming }),
  addWebhook: (url: string, style: string, naming: Naming) => invoke<Place>('add_webhook', { url, style, naming }),
  release: (id: string) => invoke<Report>('release', { id }),
  templates: () => invoke<Template[]>('templates'),
  saveTemplate: (template: Template) => invoke<null>('save_template', { template }),
  unlockVault: (passphrase: string) => invoke<null>('unlock_vault', { passphrase }),
  isVaultUnlocked: () => invoke<boolean>('is_vault_unlocked'),
  remove: (name: string) => invoke<Place>('remove', { name }),
  demo: () => invoke<string[]>('demo'),
  models: () => invoke<ModelInfo[]>('models'),
  pullModel: (id: string | null) => invoke<string>('pull_model', { id }),
  useModel: (choice: string) => invoke<null>('use_model', { choice }),
  warmModel: () => invoke<null>('warm_model'),
  browse: (folder: boolean) => invoke<string | null>('browse', { folder }),
  onUpdate: (hear: (update: Update) => void) => listen<Update>('update', (event) => hear(event.payload)),
  onNotice: (hear: (text: string) => void) => listen<string>('notice', (event) => hear(event.payload)),
};

export function messageOf(failure: unknown): string {
  return failure instanceof Object && 'message' in failure ? String(failure.message) : String(failure);
}
