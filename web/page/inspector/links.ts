// The links of the selected entity, as buttons that select the entity at the other end.
import type { Links } from '../../protocol.js';
import { element, formatCount, type ItemView, keyedList, setText } from '../dom.js';

type Group = Links[number];
type End = Group['ends'][number];
type Select = (entity: number) => void;

function endView({ entity }: End, select: Select): ItemView<End> {
  const button = element('button');
  const value = element('small');
  button.onclick = () => select(entity);
  return {
    node: element('li', {}, button, value),
    update(end) {
      setText(button, end.label);
      setText(value, end.value);
    },
  };
}

/** A relation's targets under "Holds →", or its sources under "← Holds". */
export function linksView({ relation, isIncoming }: Group, select: Select): ItemView<Group> {
  const title = isIncoming ? `← ${relation}` : `${relation} →`;
  const label = `${isIncoming ? 'Sources' : 'Targets'} of ${relation}`;
  const ends = element('ul', { 'aria-label': label });
  const more = element('small');
  const showEnds = keyedList<End>(
    ends,
    ({ entity }) => entity,
    (end) => endView(end, select),
  );
  return {
    node: element('div', { class: 'form links' }, element('h3', {}, title), ends, more),
    update(group) {
      const unlisted = group.total - group.ends.length;
      showEnds(group.ends);
      setText(more, unlisted > 0 ? `and ${formatCount(unlisted)} more` : '');
    },
  };
}
