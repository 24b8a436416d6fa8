// The part of the dialog that holds the models to be solved.
import {fill, h} from './dom.js';
import {COMPRESSIONS, MODEL_EXTENSIONS, OTHER_EXTENSIONS} from './formats.js';
import {notice} from './view.js';
import {count} from './words.js';

/** @typedef {import('./submission.js').Model} Model */
/** @typedef {Model & {problem?: string, doubtful?: boolean, replaces?: boolean}} Entry */

/**
 * A file's name without its endings, and the ending that tells its format.
 * @param {string} name
 */
export function nameParts(name) {
  const compression = COMPRESSIONS.find(suffix => name.toLowerCase().endsWith(suffix)) ?? '';
  const [, stem = '', extension = ''] = /^(.*?)(?:\.([\w-]+))?$/s.exec(name.slice(0, name.length - compression.length)) ?? [];
  return {stem, extension: extension.toLowerCase(), compression};
}

/** @param {number} bytes */
const size = bytes => bytes < 1 << 20 ? `${count(Math.ceil(bytes / 1024))} KB` : `${count(Math.round(bytes / 2 ** 20))} MB`;

/** @type {(file: File) => Entry} */
function entryOf(file) {
  const {extension, compression} = nameParts(file.name);
  const entry = {name: file.name, identity: JSON.stringify([file.name, file.size, file.lastModified]), file};
  if (OTHER_EXTENSIONS.includes(extension)) return {...entry, problem: `A .${extension} file holds no model. Choose one such as plan.mps or plan.lp.`};
  if (file.size === 0) return {...entry, problem: 'This file is empty.'};
  // An archive such as plan.zip need not say what is in it.
  return {...entry, doubtful: !MODEL_EXTENSIONS.includes(extension) && !(compression && !extension)};
}

/**
 * A browser refuses to read a file that has been saved since it was chosen, and reports the upload as a fault of the network.
 * @param {Entry} entry
 */
async function checkUnchanged(entry) {
  await entry.file?.slice(0, 1).arrayBuffer().catch(() => {
    entry.problem = 'This file was saved again or moved after you chose it. Choose it again to send what it holds now.';
  });
}

/**
 * @param {Model[]} kept
 * @param {() => unknown} onChange
 */
export function modelChooser(kept, onChange) {
  /** @type {Entry[]} */
  let entries = kept;
  let demanded = false;
  const list = h('div.models');
  const input = h('input', {type: 'file', multiple: true});
  input.onchange = () => {
    add([...input.files ?? []]);
    // Otherwise choosing the same file again would count as no change.
    input.value = '';
  };

  /** @param {() => unknown} change */
  function edit(change) {
    change();
    draw();
    onChange();
  }

  /** @param {File[]} files */
  function add(files) {
    const earlier = new Set(entries.map(entry => entry.name));
    const fresh = files.map(file => ({...entryOf(file), replaces: earlier.has(file.name)}));
    // Like files from two folders are two models.
    fresh.forEach((entry, index) => entry.identity += fresh.slice(0, index).filter(other => other.name === entry.name).length);
    edit(() => entries = [...entries.filter(entry => !files.some(file => file.name === entry.name)), ...fresh]);
  }

  /** @param {Entry} entry */
  function row(entry) {
    /** @param {() => unknown} change */
    const answer = change => () => {
      input.focus();
      edit(change);
    };
    const remark = entry.file ? `${size(entry.file.size)}${entry.replaces ? ', replaces the earlier choice' : ''}` : 'kept on the server';
    return h('div.model', {key: entry.identity},
      h('span', entry.name, ' ', h('small.muted', remark)),
      h('button.quiet', {type: 'button', ariaLabel: `Remove ${entry.name}`, onclick: answer(() => entries = entries.filter(other => other !== entry))}, 'Remove'),
      entry.problem && notice('bad', entry.problem),
      !entry.problem && entry.doubtful && notice('warn', [
        'This does not look like a model: its name does not end in .mps, .lp or the like. ',
        h('button', {type: 'button', onclick: answer(() => entry.doubtful = false)}, 'It is an MPS or LP model')]));
  }

  const draw = () => fill(list, entries.map(row), demanded && entries.length === 0 && notice('bad', 'Choose a model first.'));
  draw();
  return {
    element: h('div.chooser', h('label.drop', 'Drop model files here, or choose them', input), list),
    add,
    models: () => entries,

    /** Whether all can be sent. If not, shows why, and moves the focus there. */
    async check() {
      demanded = true;
      await Promise.all(entries.map(checkUnchanged));
      draw();
      const fault = list.querySelector('.notice');
      if (fault) {
        (fault.closest('.model')?.querySelector('button') ?? input).focus();
        fault.scrollIntoView({block: 'nearest'});
      }
      return !fault;
    },
  };
}
