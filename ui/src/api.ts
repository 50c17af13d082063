// The window's commands, typed. `types.ts` is generated from the Rust types.
import { invoke } from '@tauri-apps/api/core';
import { listen } from '@tauri-apps/api/event';
import type * as T from './types';

export const api = {
  ask: (request: string, last: string | null) => invoke<T.Report>('ask', { request, last }),
  answer: (id: string, reply: string) => invoke<T.Report>('answer', { id, reply }),
  approve: (task: T.Report) => invoke<T.Report>('approve', { id: task.id, preview: task.preview }),
  reject: (id: string) => invoke<T.Report>('reject', { id }),
  untick: (id: string, items: string[]) => invoke<T.Report>('untick', { id, items }),
  untickMatching: (id: string, text: string) => invoke<T.Report>('untick_matching', { id, text }),
  edit: (id: string, step: number, edit: T.Edit) => invoke<T.Report>('edit', { id, step, edit }),
  undo: (id: string, beside = false) => invoke<T.Report>('reverse', { id, redo: false, beside }),
  redo: (id: string) => invoke<T.Report>('reverse', { id, redo: true, beside: false }),
  resume: (id: string) => invoke<T.Report>('resume', { id }),
  release: (id: string) => invoke<T.Report>('release', { id }),
  sendNow: (id: string) => invoke<T.Report>('send_now', { id }),
  erase: (id: string) => invoke<T.Report>('erase', { id }),
  freeSpace: (days: number) => invoke<T.Report>('free_space', { days }),
  stop: () => invoke<null>('stop'),
  form: (id: string) => invoke<T.StepForm[]>('form', { id }),
  options: (id: string, step: number, param: string, typed: string) => invoke<string[]>('options', { id, step, param, typed }),
  complete: (typed: string) => invoke<string[]>('complete', { typed }),

  show: (id: string) => invoke<T.Report>('show', { id }),
  history: (search: T.Search, skip: number, count: number) => invoke<T.Report[]>('history', { search, skip, count }),
  days: (search: T.Search) => invoke<T.Day[]>('days', { search }),
  effects: (id: string, text: string, skip: number, count: number) => invoke<T.EffectPage>('effects', { id, text, skip, count }),
  rows: (id: string, sorting: T.Sorting | null, skip: number, count: number) => invoke<T.Answer>('rows', { id, sorting, skip, count }),
  answerAsText: (id: string, sorting: T.Sorting | null) => invoke<string>('answer_as_text', { id, sorting }),
  saveAnswer: (id: string, sorting: T.Sorting | null, name: string) => invoke<null>('save_answer', { id, sorting, name }),
  saveHistory: (name: string) => invoke<null>('save_history', { name }),
  reveal: (path: string) => invoke<null>('reveal', { path }),
  integrity: () => invoke<T.Integrity>('integrity'),
  storage: () => invoke<T.Storage>('storage'),

  places: () => invoke<T.Place[]>('places'),
  addFolder: (path: string, naming: T.Naming) => invoke<T.Place>('add_folder', { path, naming }),
  addDatabase: (location: string, password: string | null, naming: T.Naming) => invoke<T.Place>('add_database', { location, password, naming }),
  addMail: (account: T.MailAccount, naming: T.Naming) => invoke<T.Place>('add_mail', { account, naming }),
  addWebhook: (url: string, style: string, naming: T.Naming) => invoke<T.Place>('add_webhook', { url, style, naming }),
  addService: (command: string[], environment: string, naming: T.Naming) => invoke<T.Place>('add_service', { command, environment, naming }),
  setReadOnly: (name: string, readOnly: boolean) => invoke<null>('set_read_only', { name, readOnly }),
  rename: (name: string, newName: string) => invoke<T.Place>('rename', { name, newName }),
  setPassword: (name: string, password: string) => invoke<T.Place>('set_password', { name, password }),
  remove: (name: string) => invoke<T.Place>('remove', { name }),
  demo: () => invoke<string[]>('demo'),
  tools: (service: string) => invoke<T.ToolInfo[]>('tools', { service }),
  enableTool: (service: string, tool: string, isEnabled: boolean) => invoke<null>('enable_tool', { service, tool, isEnabled }),
  callTool: (service: string, tool: string, values: Record<string, unknown>) => invoke<T.Report>('call_tool', { service, tool, values }),
  browse: (folder: boolean) => invoke<string | null>('browse', { folder }),

  routines: () => invoke<T.RoutineView[]>('routines'),
  saveRoutine: (id: string, routine: T.Routine) => invoke<null>('save_routine', { id, routine }),
  changeRoutine: (routine: T.Routine) => invoke<null>('change_routine', { routine }),
  removeRoutine: (name: string) => invoke<null>('remove_routine', { name }),
  runRoutine: (name: string) => invoke<T.Report>('run_routine', { name }),

  rules: () => invoke<T.RulesFile>('rules'),
  policyAsText: (policy: T.Policy) => invoke<string>('policy_as_text', { policy }),
  saveRules: (text: string, inShadow: boolean) => invoke<null>('save_rules', { text, inShadow }),
  compareRules: (text: string) => invoke<T.Difference[]>('compare_rules', { text }),
  shadowDifferences: () => invoke<T.Difference[]>('shadow_differences'),
  refusals: () => invoke<T.RefusalGroup[]>('refusals'),
  skills: () => invoke<string[]>('skills'),

  preferences: () => invoke<T.Preferences>('preferences'),
  configure: (key: string, value: string) => invoke<null>('configure', { key, value }),
  templates: () => invoke<T.Template[]>('templates'),
  saveTemplate: (template: T.Template) => invoke<null>('save_template', { template }),
  unlockVault: (passphrase: string) => invoke<null>('unlock_vault', { passphrase }),
  vaultState: () => invoke<T.VaultState>('vault_state'),
  models: () => invoke<T.ModelInfo[]>('models'),
  pullModel: (id: string | null) => invoke<string>('pull_model', { id }),
  useModel: (choice: string) => invoke<null>('use_model', { choice }),
  readAhead: (request: string) => invoke<null>('read_ahead', { request }),
  warmModel: () => invoke<null>('warm_model'),

  onUpdate: (hear: (update: T.Update) => void) =>
    listen<[string, T.Update]>('update', ({ payload: [label, update] }) => hear({ ...update, label })),
  onNotice: (hear: (text: string) => void) => listen<string>('notice', (event) => hear(event.payload)),
  onRecorded: (hear: () => void) => listen('recorded', hear),
  onResting: (hear: () => void) => listen('resting', hear),
};

export function messageOf(failure: unknown): string {
  return failure instanceof Error ? failure.message : String(failure);
}
