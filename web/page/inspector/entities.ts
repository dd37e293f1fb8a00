// The entity tree with its search, beside the components and links of the selected entity.
import type { Links, Reply } from '../../protocol.js';
import { element, formatCount, keyedList, setText } from '../dom.js';
import type { Sandbox } from '../sandbox.js';
import { linksView } from './links.js';
import { type Panel, scrollingList } from './panel.js';
import { TreeView } from './tree.js';
import { valueForms } from './values.js';

/** The first tab of the inspector. */
export class EntitiesPanel implements Panel {
  readonly node: HTMLElement;
  private readonly search = element('input', {
    type: 'search',
    placeholder: 'Name, component or #slot',
    'aria-label': 'Search entities',
  });
  private readonly total = element('output', { 'aria-label': 'Rows', 'aria-live': 'off' });
  private readonly tree: TreeView;
  private readonly details = scrollingList('Components', 'Select a live entity to edit it.');
  private readonly forms = element('div');
  private readonly links = element('div');
  private readonly showValues: ReturnType<typeof valueForms>;
  private readonly showLinks = keyedList<Links[number]>(
    this.links,
    ({ relation, isIncoming }) => [relation, isIncoming],
    (group) => linksView(group, (entity) => this.follow(entity)),
  );

  constructor(
    private readonly sandbox: Sandbox,
    requestRefresh: () => void,
  ) {
    this.tree = new TreeView(requestRefresh);
    this.showValues = valueForms(this.forms, sandbox);
    this.search.oninput = () => {
      this.tree.rewind();
      requestRefresh();
    };
    const finder = element('div', { class: 'finder' }, this.search, this.total);
    this.node = element('div', { class: 'entities' }, finder, this.tree.node, this.details);
  }

  /** The handle of the selected entity. */
  get selected(): number | undefined {
    return this.tree.selected;
  }

  async refresh(): Promise<void> {
    const { search, tree } = this;
    const request = { search: search.value.trim(), ...tree.wanted };
    // Together, since each reply may have to wait for the end of a long frame.
    const asked = tree.selected;
    const [page, values] = await Promise.all([this.sandbox.ask('tree', request), this.read(asked)]);
    // The visitor has typed on, and another refresh is due.
    if (request.search !== search.value.trim()) return;
    tree.show(request.start, page);
    setText(this.total, formatCount(page.total));

    const { selected } = tree;
    this.show(selected === asked ? values : await this.read(selected), selected);
  }

  private async read(entity: number | undefined): Promise<Reply<'components'>> {
    return entity === undefined ? undefined : this.sandbox.ask('components', entity);
  }

  private show(entity: Reply<'components'>, handle?: number): void {
    this.showValues(entity?.values ?? [], handle);
    this.showLinks(entity?.links ?? []);
    if (entity === undefined) this.details.replaceChildren();
    else if (!this.forms.isConnected) this.details.append(this.forms, this.links);
  }

  /** The button that was pressed is about to go, and the keyboard must not lose its place. */
  private follow(entity: number): void {
    this.details.focus();
    this.tree.select(entity);
  }

  clear(): void {
    this.tree.clear();
    this.search.value = '';
    setText(this.total, '');
    this.show(undefined);
  }
}
