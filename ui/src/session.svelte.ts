// What the window knows, and the one way in which it waits for the agent.
import { api, messageOf } from './api';
import type { ModelInfo, Place, Report, Update } from './types';

export type Screen = 'Ask' | 'History' | 'Places' | 'Templates' | 'Model';

const HISTORY_PAGE = 100;

class Session {
  screen = $state<Screen>('Ask');
  conversation = $state.raw<Report[]>([]);
  history = $state.raw<Report[]>([]);
  historyWanted = $state(HISTORY_PAGE);
  places = $state.raw<Place[]>([]);
  models = $state.raw<ModelInfo[]>([]);
  suggestions = $state.raw<string[]>([]);
  isVaultUnlocked = $state(false);
  isLoaded = $state(false);
  isBusy = $state(false);
  isWarming = $state(false);
  /** The request that is being planned. */
  asking = $state<string | null>(null);
  /** The task that the next request answers or follows up. */
  replyingTo = $state.raw<Report | null>(null);
  update = $state.raw<Update | null>(null);
  notice = $state<string | null>(null);
  model = $derived(this.models.find((model) => model.in_use && model.installed));

  async start(): Promise<void> {
    await api.onUpdate((update) => (this.update = update));
    await api.onNotice((text) => (this.notice = text));
    await this.refresh();
    if (!this.model) return;
    this.isWarming = true;
    await api.warmModel().catch((failure) => (this.notice = messageOf(failure)));
    this.isWarming = false;
  }

  async refresh(): Promise<void> {
    try {
      [this.places, this.models, this.history, this.isVaultUnlocked] = await Promise.all([
        api.places(),
        api.models(),
        api.history(this.historyWanted),
        api.isVaultUnlocked(),
      ]);
      // The conversation keeps its rows and effects, and takes the rest from the record.
      this.conversation = this.conversation.map((task) => {
        const latest = this.history.find(({ id }) => id === task.id);
        return latest?.preview === task.preview ? { ...latest, tables: task.tables, effects: task.effects } : task;
      });
    } catch (failure) {
      this.notice = messageOf(failure);
    }
    this.isLoaded = true;
  }

  async showOlder(): Promise<void> {
    this.historyWanted += HISTORY_PAGE;
    await this.refresh();
  }

  /** Runs one command at a time. A failure becomes the notice, and the result is then undefined. */
  async run<T>(command: () => Promise<T>): Promise<T | undefined> {
    if (this.isBusy) return undefined;
    [this.isBusy, this.notice, this.update] = [true, null, null];
    try {
      return await command();
    } catch (failure) {
      this.notice = messageOf(failure);
      return undefined;
    } finally {
      await this.refresh();
      this.isBusy = false;
    }
  }

  /** Runs a command on a task. One that still needs the person is brought to the conversation. */
  async act(command: () => Promise<Report>): Promise<void> {
    await this.run(async () => {
      const task = await command();
      const isShown = this.conversation.some(({ id }) => id === task.id);
      if (['awaiting_approval', 'conflict', 'held'].includes(task.status)) this.screen = 'Ask';
      if (isShown) this.conversation = this.conversation.map((other) => (other.id === task.id ? task : other));
      else if (this.screen === 'Ask') this.conversation = [...this.conversation, task];
      if (task.status === 'held') void this.release(task.id);
      this.asking = null;
    });
  }

  /** Waits out the hold beside whatever else the person does. */
  private async release(id: string): Promise<void> {
    try {
      const task = await api.release(id);
      this.conversation = this.conversation.map((other) => (other.id === id ? task : other));
    } catch (failure) {
      this.notice = messageOf(failure);
    }
    await this.refresh();
  }

  async ask(request: string): Promise<void> {
    if (this.isBusy) return;
    const earlier = this.replyingTo;
    [this.asking, this.replyingTo] = [request, null];
    await this.act(() => (earlier ? api.answer(earlier.id, request) : api.ask(request)));
    this.asking = null;
  }

  async tryDemo(): Promise<void> {
    this.suggestions = (await this.run(api.demo)) ?? [];
    if (this.suggestions.length > 0) this.screen = 'Ask';
  }
}

export const session = new Session();
