// A question that the visitor must answer before anything changes.
import { element } from './dom.js';

/** One answer, and what comes of it. */
export interface Option {
  label: string;
  effect: string;
}

/** The key of the option that is chosen, or undefined if the visitor cancels. */
export function choose<Key extends string>(
  question: string,
  options: Partial<Record<Key, Option>>,
): Promise<Key | undefined> {
  const buttons = (Object.entries(options) as [Key, Option][]).map(([value, { label, effect }]) =>
    element('button', { value, 'aria-label': label }, label, element('small', {}, effect)),
  );
  const cancel = element('button', { value: '' }, 'Cancel');
  const form = element(
    'form',
    { method: 'dialog' },
    element('h2', {}, question),
    ...buttons,
    cancel,
  );
  const dialog = document.body.appendChild(element('dialog', { 'aria-label': question }, form));
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve((dialog.returnValue as Key) || undefined);
    };
  });
}
