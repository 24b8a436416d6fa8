// Dialogs, and toasts that say how an action went.
import {fill, h, rememberFocus, setDisabled} from './dom.js';
import {form, notice} from './view.js';
import {sentence} from './words.js';

const TOAST_MILLIS = {good: 6000, bad: 15000};
let toastTimer = 0;

/** @type {(tone: 'good' | 'bad', text: string) => void} */
function showToast(tone, text) {
  const place = /** @type {HTMLElement} */ (document.getElementById('toast'));
  place.replaceChildren(h(`p.${tone}`, {role: tone === 'bad' ? 'alert' : null}, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(clearToast, TOAST_MILLIS[tone]);
}

export const clearToast = () => document.getElementById('toast')?.replaceChildren();

/** @param {string} text What has been done. */
export const toast = text => showToast('good', text);

/** @param {string} text What has not been done, and why. */
export const toastFailure = text => showToast('bad', text);

/** @param {unknown} error */
export const problemText = error => sentence(error instanceof Error ? error.message : String(error));

/** @type {(action: Promise<unknown>, success?: string) => Promise<unknown>} Says how a button's action went. */
export const attempt = (action, success) => action.then(() => success && toast(success), error => toastFailure(problemText(error)));

/**
 * A modal form. When it is closed it goes away, and the focus returns to what opened it.
 * @type {(title: string, onsubmit: () => unknown, ...children: Content[]) => HTMLDialogElement}
 */
export function dialog(title, onsubmit, ...children) {
  const restoreFocus = rememberFocus();
  const element = h('dialog', {ariaLabel: title}, form(onsubmit, h('h1', title), children));
  element.addEventListener('close', () => {
    const focusIsAdrift = document.activeElement === document.body || element.contains(document.activeElement);
    element.remove();
    if (focusIsAdrift) restoreFocus();
  });
  document.body.append(element);
  element.showModal();
  return element;
}

/** @param {string} text */
export const closeButton = text => h('button', {type: 'button', onclick: event => /** @type {Element} */ (event.target).closest('dialog')?.close()}, text);

/**
 * A text field whose check() says whether it is in order. If not, it shows why and takes the focus.
 * @param {string} title
 * @param {Properties<HTMLInputElement>} properties
 * @param {(text: string) => string} faultOf Gets the text without blanks at its ends, and gives '' if that is in order.
 */
export function checkedField(title, properties, faultOf) {
  const fault = h('span.fault', {role: 'alert'});
  const input = h('input', {autocomplete: 'off', autocapitalize: 'none', spellcheck: false, ...properties});
  /** @param {string} text */
  function show(text) {
    fill(fault, text);
    input.ariaInvalid = text ? 'true' : null;
  }
  input.oninput = () => show('');
  function check() {
    const text = faultOf(input.value.trim());
    show(text);
    if (text) input.focus();
    return !text;
  }
  return {label: h('label', title, input, fault), input, check};
}

/**
 * Asks before an action. The dialog stays until the action is done, and shows its failure.
 * @param {{title: string, text: Content, verb: string, cancel?: string, danger?: boolean, fields?: Content, check?: () => boolean}} question
 * @param {() => Promise<unknown>} action If it gives a string, that is shown as a toast.
 */
export function confirmAction({title, text, verb, cancel = 'Cancel', danger = true, fields, check}, action) {
  const problem = notice('bad');
  const button = h(`button.${danger ? 'danger' : 'primary'}`, verb);
  const asking = dialog(title, async () => {
    fill(problem);
    if (check?.() === false) return;
    setDisabled(button, true);
    try {
      const outcome = await action();
      asking.close();
      if (typeof outcome === 'string') toast(outcome);
    } catch (error) {
      if (asking.open) fill(problem, problemText(error));
      else toastFailure(problemText(error));
      setDisabled(button, false);
    }
  }, h('p', text), fields, problem, h('div.row.end', closeButton(cancel), button));
  return asking;
}
