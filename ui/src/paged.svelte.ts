// A list of any length, of which only the rows in view are fetched and drawn.
import { SvelteMap } from 'svelte/reactivity';

const PAGE = 100;
const PAGES_KEPT = 30;
const MARGIN = 8;
/** Engines cannot lay out much more than this, so a taller list scrolls faster than its bar. */
const TALLEST = 8_000_000;

type Load<T> = (skip: number, count: number) => Promise<T[]>;

export class Paged<T> {
  total = $state(0);
  private top = $state(0);
  private height = $state(600);
  private pages = new SvelteMap<number, T[]>();
  private asked: Record<number, boolean> = {};
  private load: Load<T> = async () => [];

  constructor(private rowHeight: number) {}

  private get fullHeight(): number {
    return Math.min(this.total * this.rowHeight, TALLEST);
  }

  private get rowAtTop(): number {
    const scrolled = Math.min(1, this.top / Math.max(1, this.fullHeight - this.height));
    return scrolled * Math.max(0, this.total - this.height / this.rowHeight);
  }

  /** The numbers of the rows to draw. */
  get visible(): number[] {
    const first = Math.max(0, Math.floor(this.rowAtTop) - MARGIN);
    const end = Math.min(this.total, Math.ceil(this.rowAtTop + this.height / this.rowHeight) + MARGIN);
    return Array.from({ length: Math.max(0, end - first) }, (_, offset) => first + offset);
  }

  /** The blank space above and below them. */
  get spaces(): [string, string] {
    const rows = this.visible;
    const above = Math.max(
      0,
      Math.min(this.top, this.fullHeight - this.height) - (this.rowAtTop - (rows[0] ?? 0)) * this.rowHeight,
    );
    return [`${above}px`, `${Math.max(0, this.fullHeight - above - rows.length * this.rowHeight)}px`];
  }

  /** What is on show stays until its replacement has come, unless `first` is given. */
  reset(total: number, load: Load<T>, first?: T[]): void {
    this.total = total;
    this.load = load;
    this.asked = {};
    if (first) {
      this.pages.clear();
      this.pages.set(0, first.slice(0, PAGE));
      this.asked[0] = true;
    } else {
      for (const number of [...this.pages.keys()]) this.fetch(number);
    }
  }

  at(index: number): T | undefined {
    const number = Math.floor(index / PAGE);
    const page = this.pages.get(number);
    if (!page) this.fetch(number);
    return page?.[index % PAGE];
  }

  /** For the element that scrolls. */
  follow = (element: HTMLElement): (() => void) => {
    const measure = () => {
      this.top = element.scrollTop;
      this.height = element.clientHeight || this.height;
    };
    const observer = new ResizeObserver(() => requestAnimationFrame(measure));
    observer.observe(element);
    element.addEventListener('scroll', measure, { passive: true });
    return () => observer.disconnect();
  };

  private fetch(number: number): void {
    const asked = this.asked;
    if (asked[number]) return;
    asked[number] = true;
    void this.load(number * PAGE, PAGE).then((page) => {
      if (asked !== this.asked) return;
      const [oldest] = this.pages.keys();
      if (oldest !== undefined && this.pages.size >= PAGES_KEPT) {
        this.pages.delete(oldest);
        asked[oldest] = false;
      }
      this.pages.set(number, page);
    });
  }
}
