// The dialog that submits models to be solved or tuned, and the dropping of files that opens it.
import {account, ApiError} from './api.js';
import {closeButton, dialog, toastFailure} from './dialogs.js';
import {fill, h, setDisabled} from './dom.js';
import {engineChooser} from './engine-chooser.js';
import {modelChooser, nameParts} from './model-chooser.js';
import {parameterFields} from './parameter-fields.js';
import {combinations} from './parameter-values.js';
import {isAboutRacing} from './race-engines.js';
import {joined, refusalText, Submission} from './submission.js';
import {sweepAddress} from './sweep-results.js';
import {notice} from './view.js';
import {count, fileName, plural, shortened} from './words.js';

/** @typedef {import('./submission.js').Plan} Plan */

/** Each job is a request of its own, and the dialog must stay open until the last. */
const MAX_JOBS = 1000;
const MAX_SWEEP_CHARS = 255;
const VERBS = {solve: 'Solve', tune: 'Tune'};
const ABOUT_TUNING = 'Trials on the free tokens search for parameters that solve the model sooner. With several models, they search for one setting that suits all.';

/** @type {((files: File[]) => void) | null} Adds to the dialog that is open. */
let addToOpenDialog = null;

/** @type {(models: {name: string}[], time: Date) => string} The time keeps a new sweep apart from earlier ones of the same models. */
function sweepName(models, time) {
  const subject = models.length === 1 ? shortened(nameParts(fileName(models[0].name)).stem, 30) : plural(models.length, 'model');
  const localTime = new Date(time.getTime() - 60000 * time.getTimezoneOffset()).toISOString().slice(0, 19).replace('T', ' ');
  return `${subject} ${localTime}`.trim();
}

/** @param {{title: string, action?: Plan['action'], files?: File[], kept?: import('./submission.js').Model[], engine?: string, parameters?: Record<string, number>}} start */
function openDialog({title, action = 'solve', files = [], kept = [], engine = '', parameters = {}}) {
  const models = modelChooser(kept, showSize);
  const fields = parameterFields(action, parameters, showSize);
  const engines = engineChooser(engine, fields.offer);
  const sweep = h('input', {name: 'sweep', maxLength: MAX_SWEEP_CHARS, autocomplete: 'off'});
  const sweepField = h('label', 'Name of the sweep, whose results are shown in one table', sweep);
  const size = h('p.size', {role: 'status'});
  const progress = h('progress', {hidden: true, ariaLabel: 'Sending'});
  const problem = notice('bad');
  const submit = h('button.primary', VERBS[action]);
  const opened = new Date();
  const submission = new Submission();
  const closing = new AbortController();
  let sending = false;
  let sweepIsNamed = false;

  function jobCount() {
    if (action === 'tune') return 1;
    return fields.axes().reduce((product, [, values]) => product * values.length, models.models().length);
  }

  function showSize() {
    const jobs = jobCount();
    const factors = [plural(models.models().length, 'model'), ...fields.axes().filter(([, values]) => values.length > 1).map(([name, values]) => `${count(values.length)} × ${name}`)];
    fill(size, jobs > 1 && [h('strong', plural(jobs, 'job')), ` (${factors.join(', ')}). The limit is ${count(MAX_JOBS)}.`]);
    size.classList.toggle('over', jobs > MAX_JOBS);
    fill(submit, jobs > 1 ? `Solve ${plural(jobs, 'job')}` : VERBS[action]);
    sweepField.hidden = jobs < 2 && !sweepIsNamed;
    if (!sweepIsNamed) sweep.placeholder = sweepName(models.models(), opened);
  }

  /** @type {() => Promise<Plan | null>} Null if something is wrong, which then shows. */
  async function checkedPlan() {
    await engines.settled();
    if (!await models.check() || !fields.check()) return null;
    const jobs = jobCount();
    if (jobs > MAX_JOBS) {
      fill(problem, `${plural(jobs, 'job')} are too many to send from here. Take fewer models or values, and add the rest to the same sweep afterwards.`);
      return null;
    }
    if (action === 'tune' && models.models().length > 1 && models.models().some(model => model.job)) {
      fill(problem, 'What is kept on the server cannot be tuned together with new files. Remove it, and choose all the files.');
      return null;
    }
    const uploads = action === 'tune' ? [joined(models.models())] : models.models();
    // A sweep that fails half way keeps its name, even if a model is taken out.
    sweepIsNamed ||= jobs > 1;
    return {action, models: uploads, points: combinations(fields.axes()), engine: engines.engine(), sweep: sweepIsNamed ? sweep.value.trim() || sweep.placeholder : ''};
  }

  /** @param {Plan} plan */
  async function send(plan) {
    const total = plan.models.length * plan.points.length;
    Object.assign(progress, {max: total, value: 0, hidden: false});
    try {
      await submission.send(plan, jobs => progress.value = jobs, closing.signal);
      if (closing.signal.aborted) return;
      element.close();
      location.hash = plan.sweep ? sweepAddress(plan.sweep) : `#/jobs/${submission.arrived(plan)[0]}`;
    } catch (error) {
      const arrived = submission.arrived(plan).length;
      const sofar = arrived > 0 && `The sweep “${plan.sweep}” has ${count(arrived)} of these ${plural(total, 'job')}.`;
      if (closing.signal.aborted) {
        if (sofar) toastFailure(`Sending was stopped. ${sofar}`);
      } else if (error instanceof ApiError) {
        // A file that is saved during its upload looks like a lost connection.
        const filesAreFine = await models.check();
        fill(problem, filesAreFine && refusalText(error, submission.current?.name ?? ''), sofar && `${filesAreFine ? '\n' : ''}${sofar} Solve sends only the rest.`);
      } else {
        throw error;
      }
    }
  }

  async function solve() {
    if (sending) return;
    sending = true;
    setDisabled(submit, true);
    fill(problem);
    try {
      const plan = await checkedPlan();
      if (plan) await send(plan);
    } finally {
      sending = false;
      setDisabled(submit, false);
      progress.hidden = true;
    }
  }

  const element = dialog(title, solve, action === 'tune' && h('p.muted', ABOUT_TUNING), models.element, engines.element, fields.element, sweepField,
    h('div.foot', progress, problem, size, h('div.row.end', closeButton('Cancel'), submit)));
  element.classList.add('solve');
  element.addEventListener('close', () => {
    closing.abort();
    if (addToOpenDialog === models.add) addToOpenDialog = null;
  });
  addToOpenDialog = models.add;
  models.add(files);
  if (models.models().length > 0) submit.focus();
}

/** @param {File[]} [files] */
export const askForModel = files => openDialog({title: 'Solve a model', files});

/** @param {Schema<'Job'>} job */
const keptModel = job => [{name: job.name || job.job, identity: job.job, job: job.job}];

/** @param {Schema<'Job'>} job Settings are good only for the engine that they were tuned on, which the default need not be. */
const engineToTune = job => job.wantedEngine || job.engine || '';

/** @param {Schema<'Job'>} job */
export const askToRunAgain = job => openDialog({
  title: 'Run again',
  kept: keptModel(job),
  // A job from before the wish was recorded knows only the engine that it got.
  engine: job.wantedEngine ?? job.engine ?? '',
  parameters: job.parameters,
});

/** @param {Schema<'Job'>} [job] The one whose model is to be tuned. */
export const askToTune = job => openDialog({
  title: 'Tune a model',
  action: 'tune',
  ...(job && {kept: keptModel(job), engine: engineToTune(job)}),
  // Trials do not race.
  parameters: Object.fromEntries(Object.entries(job?.parameters ?? {}).filter(([name]) => !isAboutRacing(name))),
});

/** @param {Schema<'Job'>} job A tuning run. If it had several files, the user chooses what to solve. */
export const askToSolveWithBest = job => openDialog({
  title: 'Solve with the best settings',
  kept: job.files?.length ? [] : keptModel(job),
  engine: engineToTune(job),
  parameters: job.tuning?.best,
});

export function acceptDrops() {
  /** @param {boolean} dragging */
  const mark = dragging => document.body.classList.toggle('dragging', dragging);
  /** @param {DragEvent} event */
  const wanted = event => account && event.dataTransfer?.types.includes('Files');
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
    (addToOpenDialog ?? askForModel)([...event.dataTransfer?.files ?? []]);
  });
}
