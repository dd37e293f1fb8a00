// A tree of any length that has elements only for the rows in sight.
import type { Reply, TreeRow } from '../../protocol.js';
import { element, type ItemView, keyedList, setText } from '../dom.js';

/** As in styles/inspector.css. */
const ROW_HEIGHT = 24;
/** Rows fetched on each side of those in sight, so that a short scroll waits for nothing. */
const MARGIN_ROWS = 60;
/** Browsers cap the height of an element. Past this, a pixel of scrolling covers more rows. */
const MOST_HEIGHT = 15_000_000;

type PlacedRow = TreeRow & { index: number };

/** The rows come from outside: it says what it wants, and shows what it is given. */
export class TreeView {
  readonly node = element('div', {
    class: 'tree',
    role: 'tree',
    tabindex: '0',
    'aria-label': 'Entities',
  });
  /** The handle of the selected entity. */
  selected: number | undefined;
  private readonly window = element('div', { class: 'window' });
  private readonly extent = element('div', {}, this.window);
  private readonly showRows = keyedList<PlacedRow>(
    this.window,
    ({ entity }) => entity,
    (row) => this.rowView(row),
  );
  private readonly expanded = new Set<number>();
  private rows: PlacedRow[] = [];
  private total = 0;
  /** The row to select as soon as it has been fetched. */
  private goal: number | undefined = 0;
  private cursor = 0;

  constructor(private readonly onChange: () => void) {
    this.node.append(this.extent);
    this.node.onscroll = () => this.changed();
    this.node.onkeydown = (event) => this.onKey(event);
  }

  private get rowsInSight(): number {
    return this.node.clientHeight / ROW_HEIGHT;
  }

  private get pixelsPerRow(): number {
    const beyond = this.total - this.rowsInSight;
    const { scrollHeight, clientHeight } = this.node;
    return this.total * ROW_HEIGHT > MOST_HEIGHT
      ? (scrollHeight - clientHeight) / beyond
      : ROW_HEIGHT;
  }

  /** The position of the top edge, in rows. */
  private get top(): number {
    return Math.max(0, this.node.scrollTop / this.pixelsPerRow);
  }

  /** The rows to fetch. */
  get wanted(): { expanded: number[]; start: number; count: number } {
    const start = Math.max(0, Math.floor(this.top) - MARGIN_ROWS);
    const count = Math.ceil(this.rowsInSight) + 2 * MARGIN_ROWS;
    return { expanded: [...this.expanded], start, count };
  }

  /** Takes the rows that were fetched from `start` on. */
  show(start: number, { total, rows }: Reply<'tree'>): void {
    const isFirst = this.total === 0 && !this.expanded.size;
    this.total = total;
    this.rows = rows.map((row, at) => ({ ...row, index: start + at }));
    this.extent.style.height = `${Math.min(total * ROW_HEIGHT, MOST_HEIGHT)}px`;
    this.render();
    // A lone root would be a dull thing to start with.
    if (isFirst && total === 1 && rows[0]?.children) this.toggle(rows[0].entity);
  }

  /** Selects an entity, whether or not its row is in sight. */
  select(entity: number): void {
    [this.selected, this.goal] = [entity, undefined];
    this.changed();
  }

  /** Goes to the top, and selects the first row of the next list. */
  rewind(): void {
    this.rows = [];
    this.goal = 0;
    this.node.scrollTop = 0;
  }

  /** Forgets everything. */
  clear(): void {
    this.expanded.clear();
    this.selected = undefined;
    this.rewind();
    this.show(0, { total: 0, rows: [] });
  }

  private changed(): void {
    this.render();
    this.onChange();
  }

  private render(): void {
    const { top, rowsInSight, rows } = this;
    const reached = rows.find(({ index }) => index === this.goal);
    if (reached) [this.selected, this.goal] = [reached.entity, undefined];
    const current = rows.find(({ entity }) => entity === this.selected);
    this.cursor = this.goal ?? current?.index ?? this.cursor;

    const inSight = rows.filter(({ index }) => index + 1 > top && index < top + rowsInSight);
    const offset = this.node.scrollTop + ((inSight[0]?.index ?? 0) - top) * ROW_HEIGHT;
    this.window.style.top = `${Math.max(offset, 0)}px`;
    this.showRows(inSight);
    const active = current && inSight.includes(current) ? `entity-${current.entity}` : '';
    this.node.setAttribute('aria-activedescendant', active);
  }

  private toggle(entity: number): void {
    if (!this.expanded.delete(entity)) this.expanded.add(entity);
    this.changed();
  }

  private moveTo(index: number): void {
    const goal = Math.max(0, Math.min(index, this.total - 1));
    const top = Math.max(Math.min(this.top, goal), goal + 1 - this.rowsInSight);
    this.goal = goal;
    this.node.scrollTop = top * this.pixelsPerRow;
    this.changed();
  }

  private onKey(event: KeyboardEvent): void {
    const { cursor } = this;
    const page = Math.floor(this.rowsInSight);
    const row = this.rows.find(({ index }) => index === cursor);
    const isOpen = row !== undefined && this.expanded.has(row.entity);
    const parent = this.rows
      .filter((above) => row && above.index < cursor && above.depth < row.depth)
      .pop();
    const actions: Record<string, () => unknown> = {
      ArrowDown: () => this.moveTo(cursor + 1),
      ArrowUp: () => this.moveTo(cursor - 1),
      PageDown: () => this.moveTo(cursor + page),
      PageUp: () => this.moveTo(cursor - page),
      Home: () => this.moveTo(0),
      End: () => this.moveTo(Infinity),
      ArrowRight: () =>
        row?.children && (isOpen ? this.moveTo(cursor + 1) : this.toggle(row.entity)),
      ArrowLeft: () => (isOpen ? this.toggle(row.entity) : parent && this.moveTo(parent.index)),
    };
    if (!(event.key in actions)) return;
    event.preventDefault();
    actions[event.key]();
  }

  private rowView({ entity }: PlacedRow): ItemView<PlacedRow> {
    const twisty = element('i', { class: 'twisty' });
    const name = element('b');
    const components = element('small');
    const node = element(
      'div',
      { role: 'treeitem', id: `entity-${entity}` },
      twisty,
      name,
      components,
    );
    twisty.onclick = () => this.toggle(entity);
    node.onclick = () => this.select(entity);
    return {
      node,
      update: ({ label, detail, depth, children }) => {
        setText(name, label);
        setText(components, detail);
        node.style.setProperty('--depth', String(depth));
        node.ariaLevel = String(depth + 1);
        node.ariaSelected = String(entity === this.selected);
        node.ariaExpanded = children > 0 ? String(this.expanded.has(entity)) : null;
      },
    };
  }
}
