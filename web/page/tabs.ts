// A row of tabs that the arrow keys move along.
import { element } from './dom.js';

/** The tabs of one panel. */
export class Tabs {
  private buttons = new Map<string, HTMLButtonElement>();
  private selected = '';

  constructor(
    private readonly row: HTMLElement,
    private readonly panel: HTMLElement,
    private readonly onSelect: (name: string) => void,
  ) {
    new ResizeObserver(() => this.uncover()).observe(row);
  }

  /** Replaces the tabs, and selects the first. */
  show(names: string[]): void {
    this.list([]);
    this.list(names);
    this.select(names[0]);
  }

  /** Adds and removes tabs. Those that stay keep the focus, the selection and their marks. */
  list(names: string[]): void {
    const old = this.buttons;
    this.buttons = new Map(names.map((name) => [name, old.get(name) ?? this.createTab(name)]));
    for (const [name, button] of old) {
      if (!this.buttons.has(name)) button.remove();
    }
    [...this.buttons.values()].forEach((button, at) => {
      const occupant = this.row.children[at] ?? null;
      if (occupant !== button) this.row.insertBefore(button, occupant);
    });
  }

  private createTab(name: string): HTMLButtonElement {
    const attributes = {
      role: 'tab',
      'aria-controls': this.panel.id,
      'aria-selected': 'false',
      tabindex: '-1',
    };
    const button = element('button', attributes, name);
    button.onclick = () => this.select(name);
    button.onkeydown = (event) => this.onKey(event, name);
    return button;
  }

  private onKey(event: KeyboardEvent, own: string): void {
    const names = [...this.buttons.keys()];
    const at = names.indexOf(own);
    const targets: Record<string, number> = {
      ArrowLeft: at - 1,
      ArrowRight: at + 1,
      Home: 0,
      End: -1,
    };
    const name = event.key in targets && names.at(targets[event.key] % names.length);
    if (!name) return;
    event.preventDefault();
    this.select(name);
    this.focus();
  }

  /** Selects a tab, as a click does. */
  select(name: string): void {
    this.selected = name;
    for (const [own, button] of this.buttons) {
      button.ariaSelected = String(own === name);
      button.tabIndex = own === name ? 0 : -1;
    }
    this.uncover();
    this.panel.ariaLabel = name;
    this.onSelect(name);
  }

  /** Not by scrollIntoView, which on a phone would scroll the page away from the stage. */
  private uncover(): void {
    const tab = this.buttons.get(this.selected)?.getBoundingClientRect();
    if (!tab) return;
    const { top, bottom } = this.row.getBoundingClientRect();
    this.row.scrollBy(0, Math.min(0, tab.top - top) + Math.max(0, tab.bottom - bottom));
  }

  /** How many tabs come before the selected one. */
  get place(): number {
    return [...this.buttons.keys()].indexOf(this.selected);
  }

  /** Puts the keyboard on the selected tab. */
  focus(): void {
    this.buttons.get(this.selected)?.focus();
  }

  /** Marks these tabs as having errors, and no others. */
  flag(names: string[]): void {
    for (const [name, button] of this.buttons)
      button.classList.toggle('flagged', names.includes(name));
  }
}
