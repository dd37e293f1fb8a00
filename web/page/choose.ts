// Questions that the visitor must answer before anything changes.
import { element } from './dom.js';

/** One answer, and what comes of it. */
export interface Option {
  label: string;
  effect: string;
}

/** Shows a form, and gives the value of the button that ends it, or nothing for Esc. */
function ask(question: string, ...parts: HTMLElement[]): Promise<string> {
  const form = element('form', { method: 'dialog' }, element('h2', {}, question), ...parts);
  const dialog = document.body.appendChild(element('dialog', { 'aria-label': question }, form));
  dialog.showModal();
  return new Promise((resolve) => {
    const end = (answer: string) => {
      dialog.close();
      dialog.remove();
      resolve(answer);
    };
    // `close` comes a frame later, and keys that are typed by then would be lost.
    form.onsubmit = (event) => {
      event.preventDefault();
      end((event.submitter as HTMLButtonElement).value);
    };
    dialog.onclose = () => end('');
  });
}

/** The key of the option that is chosen, or undefined if the visitor cancels. */
export async function choose<Key extends string>(
  question: string,
  options: Partial<Record<Key, Option>>,
): Promise<Key | undefined> {
  const buttons = (Object.entries(options) as [Key, Option][]).map(([value, { label, effect }]) =>
    element('button', { value, 'aria-label': label }, label, element('small', {}, effect)),
  );
  const cancel = element('button', { value: '' }, 'Cancel');
  return ((await ask(question, ...buttons, cancel)) as Key) || undefined;
}

/** A question that is answered by typing. */
export interface TextQuestion {
  question: string;
  /** The name of the field. */
  label: string;
  hint: string;
  /** The label of the button that accepts. */
  action: string;
  /** What the field starts with. The part before any dot is selected. */
  first?: string;
  /** Why an answer will not do, if it will not. */
  faultIn(text: string): string | undefined;
}

/** An answer that has no fault, or undefined if the visitor cancels. */
export async function askForText(asked: TextQuestion): Promise<string | undefined> {
  const { question, label, hint, action, first = '' } = asked;
  const input = element('input', {
    value: first,
    'aria-label': label,
    'aria-describedby': 'answer-hint answer-fault',
    autocapitalize: 'off',
    autocomplete: 'off',
    autocorrect: 'off',
    spellcheck: 'false',
  });
  const fault = element('p', { id: 'answer-fault', role: 'alert' });
  const showFault = (text = '') => {
    fault.textContent = text;
    input.ariaInvalid = String(text !== '');
  };
  const accept = element('button', { value: 'accept', class: 'primary' }, action);
  const cancel = element('button', { value: '' }, 'Cancel');
  input.oninput = () => showFault();
  // Enter in the field clicks this too.
  accept.onclick = (event) => {
    showFault(asked.faultIn(input.value));
    if (!fault.textContent) return;
    event.preventDefault();
    input.focus();
  };
  const answer = ask(
    question,
    input,
    element('small', { id: 'answer-hint' }, hint),
    fault,
    element('div', { class: 'actions' }, accept, cancel),
  );
  input.setSelectionRange(0, first.split('.')[0].length);
  return (await answer) ? input.value : undefined;
}
