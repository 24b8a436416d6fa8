// Makes and updates elements. Text only ever becomes text nodes: nothing here parses markup.

/** @type {WeakMap<Node, Record<string, unknown>>} The properties that h() gave to each element. */
const given = new WeakMap();

/** @type {WeakSet<Node>} */
const stateful = new WeakSet();

/**
 * An element, as in h('a.quiet', {href}, 'text').
 * @template {string} Selector
 * @param {Selector} selector
 * @param {Properties<ElementOf<Selector>> | Content} [first]
 * @param {...Content} children
 * @returns {ElementOf<Selector>}
 */
export function h(selector, first, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const properties = first?.constructor === Object ? /** @type {Record<string, unknown>} */ (first) : null;
  element.append(...nodes(properties ? children : [/** @type {Content} */ (first), children]));
  for (const [name, value] of Object.entries(properties ?? {})) {
    if (value === undefined || name === 'key') continue;
    if (name in element) Reflect.set(element, name, value);
    else element.setAttribute(name, String(value));
  }
  if (properties) given.set(element, properties);
  return /** @type {ElementOf<Selector>} */ (element);
}

/** @type {(content: Content) => Node[]} */
export const nodes = content => {
  if (Array.isArray(content)) return content.flatMap(nodes);
  if (content == null || content === false || content === '') return [];
  return [content instanceof Node ? content : new Text(String(content))];
};

/**
 * Marks an element that its maker goes on using, so that fill() shows that very element and no likeness.
 * @template {Node} Kept
 * @param {Kept} element
 */
export function itself(element) {
  stateful.add(element);
  return element;
}

/**
 * Shows new content by changing the elements that are there, so that focus, selected text and typed input survive.
 * An element with a `key` only ever stands for the new element with the same key.
 * @param {Element} parent
 * @param {...Content} children
 */
export function fill(parent, ...children) {
  const restoreFocus = parent.contains(document.activeElement) ? rememberFocus() : null;
  updateChildren(parent, nodes(children));
  restoreFocus?.();
}

/** Returns a function that gives the focus back to where it is now or, if that has gone, to what was around it. */
export function rememberFocus() {
  /** @type {HTMLElement[]} */
  const outwards = [];
  for (let each = document.activeElement; each instanceof HTMLElement && each !== document.body; each = each.parentElement) outwards.push(each);
  return () => {
    // A neighbour is no good choice: a key that was meant for one row's button would press the next row's.
    const target = outwards.find(each => each.isConnected && each.getClientRects().length > 0 && !each.matches(':disabled')) ?? document.querySelector('main');
    if (!target || target === document.activeElement) return;
    if (target.tabIndex < 0) target.tabIndex = -1;
    target.focus({preventScroll: true});
  };
}

/**
 * A browser takes the focus from a disabled button, so one that has the focus is only marked as disabled.
 * @param {HTMLButtonElement} button
 * @param {boolean} disabled
 */
export function setDisabled(button, disabled) {
  const focused = button === document.activeElement;
  button.disabled = disabled && !focused;
  button.ariaDisabled = disabled && focused ? 'true' : null;
}

addEventListener('click', event => {
  if (event.target instanceof Element && event.target.closest('[aria-disabled=true]')) {
    event.preventDefault();
    event.stopPropagation();
  }
}, {capture: true});

/**
 * Nodes of one kind can stand for each other.
 * @param {Node} node
 */
function kind(node) {
  if (stateful.has(node)) return node;
  if (!(node instanceof Element)) return node.nodeName;
  const {key, name, type} = given.get(node) ?? {};
  return JSON.stringify([node.tagName, key, name, type, ['BUTTON', 'TD'].includes(node.tagName) ? '' : node.classList[0]]);
}

/**
 * For each new node, the old one that will stand for it, if there is one.
 * @param {Node[]} olds
 * @param {Node[]} fresh
 */
function pair(olds, fresh) {
  /** @type {Map<unknown, Node[]>} */
  const spare = new Map();
  const wanted = new Set(fresh);
  for (const old of olds.filter(each => !wanted.has(each))) {
    const its = kind(old);
    if (!spare.get(its)?.push(old)) spare.set(its, [old]);
  }
  // Controls whose label is unchanged choose first, so that a new neighbour does not take their place.
  const sameLabel = fresh.map(node => {
    if (olds.includes(node)) return node;
    const alike = ['BUTTON', 'A'].includes(node.nodeName) && spare.get(kind(node)) || [];
    const index = alike.findIndex(old => old.textContent === node.textContent);
    return index < 0 ? undefined : alike.splice(index, 1)[0];
  });
  return fresh.map((node, index) => sameLabel[index] ?? spare.get(kind(node))?.shift());
}

/** @type {(parent: Element, fresh: Node[]) => void} */
function updateChildren(parent, fresh) {
  const olds = [...parent.childNodes];
  const partners = pair(olds, fresh);
  const staying = new Set(partners);
  olds.filter(old => !staying.has(old)).forEach(old => old.remove());
  /** @type {Node | null} */
  let next = parent.firstChild;
  fresh.forEach((node, index) => {
    const shown = partners[index] ?? node;
    if (shown === next) next = shown.nextSibling;
    else parent.insertBefore(shown, next);
    if (shown === node) return;
    if (shown instanceof HTMLElement && node instanceof HTMLElement) update(shown, node);
    else if (shown.nodeValue !== node.nodeValue) shown.nodeValue = node.nodeValue;
  });
}

/** @type {(old: HTMLElement, fresh: HTMLElement) => void} */
function update(old, fresh) {
  const before = given.get(old) ?? {};
  const after = given.get(fresh) ?? {};
  given.set(old, after);
  updateAttributes(old, fresh);
  updateChildren(old, [...fresh.childNodes]);
  for (const name of Object.keys({...before, ...after})) {
    // What the user has typed, ticked or opened stays until the page asks for something new.
    const asked = ['value', 'checked', 'open'].includes(name) && after[name] !== before[name] && !(name === 'value' && old === document.activeElement);
    if (name.startsWith('on') || asked) Reflect.set(old, name, after[name] ?? null);
  }
}

/** @type {(old: HTMLElement, fresh: HTMLElement) => void} */
function updateAttributes(old, fresh) {
  const isButton = old instanceof HTMLButtonElement;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    const holdsFocus = name === 'tabindex' && old === document.activeElement;
    if (value === old.getAttribute(name) || name === 'open' || holdsFocus || (isButton && name.endsWith('disabled'))) continue;
    // The content policy forbids setting a style as an attribute.
    if (name === 'style') old.style.cssText = fresh.style.cssText;
    else if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  if (isButton) setDisabled(old, fresh.hasAttribute('disabled'));
}
