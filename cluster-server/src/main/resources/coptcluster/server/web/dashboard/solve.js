import {account} from './api.js';
import {closeButton, dialog, toastFailure} from './dialogs.js';
import {fill, h} from './dom.js';
import {upload} from './upload.js';
import {notice} from './view.js';

/** Asks for a model and its settings, submits it, and goes to its page. */
export function askForModel(files) {
  const file = h('input', {type: 'file', required: true});
  const engine = h('input', {placeholder: 'The server’s default, or copt, highs or scip', autocapitalize: 'none'});
  const parameters = h('textarea', {rows: 2, placeholder: 'TimeLimit=600', spellcheck: false});
  const progress = h('progress', {hidden: true, ariaLabel: 'Upload'});
  const problem = notice('bad');
  const submit = h('button.primary', 'Solve');
  const closing = new AbortController();

  async function send() {
    const [model] = file.files;
    const settings = parameters.value.split('\n').filter(line => line.trim()).map(line => ['set', line]);
    const query = new URLSearchParams([['name', model.name], ['engine', engine.value], ...settings]);
    submit.disabled = true;
    progress.hidden = false;
    try {
      const {job} = await upload(model, query, share => progress.value = share, closing.signal);
      location.hash = `#/jobs/${job}`;
    } catch (error) {
      fill(problem, error.message);
      submit.disabled = false;
      progress.hidden = true;
    }
  }

  dialog('Solve a model', send,
    h('label.drop', 'Drop a model file here, or choose one', file),
    h('label', 'Engine', engine),
    h('label', 'Parameters, one a line', parameters),
    progress,
    problem,
    h('div.row.end', closeButton('Cancel'), submit)).addEventListener('close', () => closing.abort());
  if (files) {
    file.files = files;
    submit.focus();
  }
}

export function acceptDrops() {
  const mark = dragging => document.body.classList.toggle('dragging', dragging);
  const wanted = event => account && event.dataTransfer.types.includes('Files');
  addEventListener('dragover', event => {
    if (!wanted(event)) return;
    event.preventDefault();
    mark(true);
  });
  addEventListener('dragleave', () => mark(false));
  addEventListener('drop', event => {
    if (!wanted(event)) return;
    event.preventDefault();
    mark(false);
    const {files} = event.dataTransfer;
    const open = document.querySelector('input[type=file]');
    if (files.length !== 1) toastFailure('Drop one model at a time.');
    else if (open) open.files = files;
    else askForModel(files);
  });
}
