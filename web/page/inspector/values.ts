// Components and resources as forms whose fields can be edited while the world runs.
import type { Requests, Values } from '../../protocol.js';
import { element, type ItemView, keyedList } from '../dom.js';
import { notify, withdraw } from '../notice.js';
import type { Sandbox } from '../sandbox.js';
import { type Panel, scrollingList } from './panel.js';

type Component = Values[number] & { entity?: number };
type Field = Component['fields'][number];

let refusal = '';

/** Writes a field. A refusal is shown until an edit is taken. */
async function write(sandbox: Sandbox, edit: Requests['edit']): Promise<void> {
  try {
    await sandbox.ask('edit', edit);
    withdraw(refusal);
  } catch (error) {
    refusal = (error as Error).message;
    notify(refusal, 'failure');
  }
}

function fieldView(
  { entity, name }: Component,
  { path, editable }: Field,
  sandbox: Sandbox,
): ItemView<Field> {
  const input = element('input', { 'aria-label': [name, ...path].join('.'), spellcheck: 'false' });
  let isBeingEdited = false;
  let isAbandoned = false;
  let latest = '';
  input.readOnly = !editable;
  // A value that changes every frame has to hold still to be selected.
  input.onfocus = input.oninput = () => {
    isBeingEdited = true;
    isAbandoned = false;
  };
  input.onblur = () => (isBeingEdited = false);
  input.onkeydown = ({ key }) => {
    if (key !== 'Escape') return;
    isAbandoned = true;
    input.value = latest;
  };
  input.onchange = async () => {
    // A value that has moved on since the focus came still counts as a change to the browser.
    if (isAbandoned) return;
    await write(sandbox, { entity, name, path, text: input.value });
    isBeingEdited = false;
  };
  return {
    node: element('label', {}, element('span', {}, path.join('.') || 'value'), input),
    update({ text }) {
      latest = text;
      if (!isBeingEdited && input.value !== text) input.value = text;
    },
  };
}

/** Returns the function that shows an entity's components, or without an entity the resources. */
export function valueForms(
  container: HTMLElement,
  sandbox: Sandbox,
): (values: Values, entity?: number) => void {
  const show = keyedList<Component>(
    container,
    ({ entity, name }) => [entity, name],
    (component) => {
      const fields = element('div');
      const showFields = keyedList<Field>(
        fields,
        ({ path, editable }) => [path, editable],
        (field) => fieldView(component, field, sandbox),
      );
      return {
        node: element('div', { class: 'form' }, element('h3', {}, component.name), fields),
        update: (latest) => showFields(latest.fields),
      };
    },
  );
  return (values, entity) => show(values.map((value) => ({ ...value, entity })));
}

/** The world's resources. */
export function resourcesPanel(sandbox: Sandbox): Panel {
  const node = scrollingList('Resources', 'No resources. world.setResource() sets one.');
  const show = valueForms(node, sandbox);
  return { node, refresh: async () => show(await sandbox.ask('resources')), clear: () => show([]) };
}
