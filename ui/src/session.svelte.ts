// What the window knows, and the one way in which it waits for the agent.
import { messageOf, onDrop, onNotice, onRecorded, onResting, onUpdate } from './api';
import * as commands from './commands';
import { language } from './language.svelte';
import { selection } from './selection.svelte';
import type { ModelInfo, Place, Preferences, Report, HistorySearch, Update, VaultState } from './types';

export type Screen = 'Ask' | 'History' | 'Routines' | 'Places' | 'Rules' | 'Settings';

const UNFINISHED: HistorySearch = {
  text: '',
  place: null,
  sort: null,
  statuses: ['awaiting_approval', 'interrupted', 'held'],
};
const CARDS_KEPT = 40;

class Session {
  screen = $state<Screen>('Ask');
  conversation = $state.raw<Report[]>([]);
  /** The task that History shows. */
  opened = $state.raw<Report | null>(null);
  places = $state.raw<Place[]>([]);
  models = $state.raw<ModelInfo[]>([]);
  preferences = $state.raw<Preferences | null>(null);
  hasAddedDemo = $state(false);
  vault = $state<VaultState>('unused');
  isLoaded = $state(false);
  isBusy = $state(false);
  modelState = $state<'resting' | 'loading' | 'ready' | 'failed'>('resting');
  /** It grows whenever anything is recorded, here or elsewhere. */
  revision = $state(0);
  waiting = $state(0);
  /** The request that is being planned. */
  asking = $state<string | null>(null);
  /** What is in the request box. */
  draft = $state('');
  /** The requests that have been sent, oldest first. */
  sent = $state.raw<string[]>([]);
  /** The task that the next request follows up, in place of the latest. */
  replyingTo = $state.raw<Report | null>(null);
  update = $state.raw<Update | null>(null);
  notice = $state<string | null>(null);
  model = $derived(this.models.find((model) => model.in_use && model.installed));
  /** Undefined until the kept conversation has been read. */
  private keptIds: string | undefined;
  private running: Promise<unknown> = Promise.resolve();

  async start(): Promise<void> {
    await Promise.all([
      onUpdate((update) => (this.update = update)),
      onNotice((text) => (this.notice = text)),
      onRecorded(() => void (this.isBusy || this.refresh())),
      onResting(() => (this.modelState = 'resting')),
      onDrop((paths) => void this.addDropped(paths)),
      this.restore(),
    ]);
    await this.loadModel();
  }

  private async restore(): Promise<void> {
    const earlier = await this.attempt(async () => Promise.all((await commands.conversation()).map(commands.show)));
    this.conversation = earlier ?? [];
    this.keptIds = this.conversation.map(({ id }) => id).join();
    await this.refresh();
  }

  private async keepConversation(): Promise<void> {
    const ids = this.conversation.map(({ id }) => id);
    if (this.keptIds === undefined || ids.join() === this.keptIds) return;
    this.keptIds = ids.join();
    await this.attempt(() => commands.keepConversation(ids));
  }

  private async addDropped(paths: string[]): Promise<void> {
    this.goTo('Places');
    await this.run(async () => {
      for (const path of paths) await commands.addPath(path);
    });
  }

  async loadModel(): Promise<void> {
    if (!this.model || this.modelState !== 'resting') return;
    this.modelState = 'loading';
    this.modelState = (await this.attempt(commands.warmModel)) === undefined ? 'failed' : 'ready';
  }

  /** A failure becomes the notice, and the result is then undefined. */
  async attempt<T>(command: () => Promise<T>): Promise<T | undefined> {
    try {
      return await command();
    } catch (failure) {
      this.notice = messageOf(failure);
      return undefined;
    }
  }

  async refresh(): Promise<void> {
    await this.attempt(async () => {
      let unfinished: Report[];
      [unfinished, this.places, this.models, this.preferences, this.vault] = await Promise.all([
        commands.history(UNFINISHED, 0, CARDS_KEPT),
        commands.places(),
        commands.models(),
        commands.preferences(),
        commands.vaultState(),
      ]);
      language.current = this.preferences.language;
      unfinished.reverse();
      this.waiting = unfinished.length;
      const ids = [...this.conversation, ...unfinished, ...(this.opened ? [this.opened] : [])].map(({ id }) => id);
      const tasks = await Promise.all(ids.filter((id, index) => ids.indexOf(id) === index).map(commands.show));
      for (const task of tasks)
        this.put(
          task,
          unfinished.some(({ id }) => id === task.id),
        );
    });
    this.revision += 1;
    this.isLoaded = true;
    await this.keepConversation();
  }

  /** Runs one command at a time. Another waits for its turn. */
  async run<T>(command: () => Promise<T>): Promise<T | undefined> {
    if (!this.isBusy) this.notice = null;
    while (this.isBusy) await this.running;
    this.isBusy = true;
    this.update = null;
    const running = this.attempt(command).finally(async () => {
      this.asking = null;
      await this.refresh();
      this.isBusy = false;
    });
    this.running = running;
    return running;
  }

  /** Runs a command that gives a task. `replaced` is the id of one whose card it takes over. */
  async act(command: () => Promise<Report>, replaced?: string): Promise<void> {
    await this.run(async () => {
      const task = await command();
      const speaksForItself = task.kind !== 'request' && task.status === 'done';
      this.conversation = this.conversation.map((other) => (other.id === replaced ? task : other));
      if (this.screen === 'History' && !speaksForItself) this.opened = task;
      if (this.screen !== 'History') this.screen = 'Ask';
      this.put(task, this.screen === 'Ask' && !speaksForItself);
      // The hold is waited out beside whatever else the person does.
      if (task.status === 'held') void this.attempt(() => commands.release(task.id));
    });
  }

  async ask(request: string): Promise<void> {
    if (this.isBusy) return;
    const chosen = this.replyingTo;
    const latest = this.conversation.findLast(({ caller, kind }) => caller === 'window' && kind === 'request');
    this.asking = request;
    this.replyingTo = null;
    this.sent = [...this.sent, request];
    const about = chosen?.id ?? selection.answer;
    const things = selection.within(about);
    await this.act(async () => {
      if (about === null || things.length === 0)
        return chosen ? commands.answer(chosen.id, request) : commands.ask(request, latest?.id ?? null);
      const task = await commands.askAboutSelected(about, things, request);
      selection.clear(about);
      return task;
    });
  }

  /** What still waits for the person stays. */
  startAfresh(): void {
    this.conversation = this.conversation.filter(({ status }) => UNFINISHED.statuses.includes(status));
    this.replyingTo = null;
    void this.keepConversation();
  }

  /** Puts a request back in the box, below anything that is being typed there. */
  editRequest(request: string): void {
    this.draft = [this.draft, request].filter((text) => text.trim() !== '').join('\n');
    this.goTo('Ask');
  }

  /** A notice is about the screen on which it came. */
  goTo(screen: Screen): void {
    this.screen = screen;
    this.notice = null;
  }

  async tryDemo(): Promise<void> {
    this.hasAddedDemo = (await this.run(commands.demo)) !== undefined;
    if (this.hasAddedDemo) this.screen = 'Ask';
  }

  /** An unchanged task keeps its object, so that its card keeps its search and its scrolling. */
  private put(task: Report, isWanted: boolean): void {
    const newer = (known: Report) =>
      known.id === task.id && JSON.stringify(known) !== JSON.stringify(task) ? task : known;
    const isNew = isWanted && this.conversation.every(({ id }) => id !== task.id);
    this.conversation = [...this.conversation.map(newer), ...(isNew ? [task] : [])].slice(-CARDS_KEPT);
    this.opened = this.opened && newer(this.opened);
  }
}

export const session = new Session();
