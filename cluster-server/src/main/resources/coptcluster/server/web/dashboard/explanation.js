// Why a model is infeasible: its conflict, and its least relaxation. Each is found by a job of its own.
import {ApiError, get, post} from './api.js';
import {problemText} from './dialogs.js';
import {fill, h, itself} from './dom.js';
import {latestAnswer} from './latest-answer.js';
import {PAGE_SIZE, paged, searchField} from './live.js';
import {ACTION_TITLES} from './result.js';
import {card, empty, jobLink, notice, table} from './view.js';
import {TRUE_DIGITS, figure, plural, sentence} from './words.js';

/** @typedef {Schema<'Job'>} Job */
/** @typedef {Schema<'Explanation'>} Explanation */
/** @typedef {Explanation['items'][number]} Item */
/** @typedef {'iis' | 'relax'} Action */

/** @type {Action[]} */
const ACTIONS = ['iis', 'relax'];
const BUTTONS = {iis: 'Find the conflict', relax: 'Find the least relaxation'};

/** A list of up to so many items is taken in at a glance, and needs no search field. */
const FEW = 12;

/** @type {Record<string, string | undefined>} */
const KINDS = {row: 'Row', bound: 'Variable’s bound', sos: 'SOS set'};

/** @param {Item} item */
function demand({side, lower, upper}) {
  if (lower != null && lower === upper) return `= ${figure(lower)}`;
  return [side !== 'upper' && lower != null && `≥ ${figure(lower)}`, side !== 'lower' && upper != null && `≤ ${figure(upper)}`].filter(Boolean).join(' and ');
}

/** @param {Item} item */
function relaxed({side, lower, upper, change}) {
  const limit = side === 'lower' ? lower : upper;
  return limit != null && change != null && `${side === 'lower' ? '≥' : '≤'} ${figure(sum(limit, change))}`;
}

/** @type {(a: number, b: number) => number} Without the noise that is left when the two nearly cancel. */
function sum(a, b) {
  const wholeDigits = Math.ceil(Math.log10(Math.max(Math.abs(a), Math.abs(b))));
  return Number((a + b).toFixed(Math.min(100, Math.max(0, TRUE_DIGITS - wholeDigits))));
}

/** @param {Explanation} explanation */
function itemTable({action, items}) {
  /** @type {Column<Item>[]} */
  const columns = [['Name', item => item.name, 'name'], ['Kind', item => KINDS[item.kind] ?? sentence(item.kind)], ['Limit', demand]];
  if (action === 'relax') columns.push(['Change', ({change}) => change != null && `${change > 0 ? '+' : ''}${figure(change)}`, 'number'], ['New limit', relaxed]);
  return table(columns, items);
}

/** @param {Explanation} explanation */
function finding({action, outcome, minimal, amount}) {
  if (outcome === 'feasible') return 'This model has a feasible solution, so there is nothing to explain. If its solve found no optimum, it may be unbounded.';
  if (outcome === 'impossible') return 'No change to the limits of rows and variables makes this model feasible.';
  if (outcome !== 'found') return 'The search ended before it found anything.';
  if (action === 'iis') return `These cannot all hold at once, given the model’s integer variables, quadratic constraints and cones, if it has any. ${minimal ? 'The solver found that each of them is needed for that.' : 'Some of them may play no part in that.'}`;
  return `With these changes, which add up to ${figure(amount)}, the model is feasible. ${minimal ? 'No smaller sum does that.' : 'A smaller sum may do too.'}`;
}

/** @param {Job} job */
const fellShort = job => Boolean(job.error || job.stoppedBy);

/**
 * What a job has found, or how far it is.
 * @param {{id: string, action: string, onGone?: () => unknown, footer?: (job: Job) => Content}} source
 * @param {AbortSignal} signal
 */
function findings({id, action, onGone, footer}, signal) {
  const search = searchField({label: 'Search names', name: action}, () => list.restart(), signal);
  /** @type {ReturnType<typeof latestAnswer<Explanation>>} */
  const remembered = latestAnswer();
  const list = paged(async start => {
    // Most searches take less than a second, and waiting for them shows the result without a further round.
    const job = await get(`jobs/${id}`, {wait: 1}).catch(error => {
      if (error.code === 'NOT_FOUND') onGone?.();
      throw error;
    });
    if (!job.ended) return {content: [notice('busy', job.status === 'QUEUED' ? `The search waits${job.reason ? `: ${job.reason}` : '.'}` : 'Searching…'), footer?.(job)]};
    if (job.error) return {content: [notice('bad', `The search failed: ${job.error}`), footer?.(job)]};
    const query = {search: search.value.trim(), offset: Number(start) || 0, limit: PAGE_SIZE};
    const explanation = await remembered([query, job.ended], () => get(`jobs/${id}/explanation`, query));
    const searchable = explanation.total > FEW || search.value !== '' || search === document.activeElement;
    return {
      content: [
        h('p', finding(explanation)),
        job.warnings.map(warning => notice('warn', sentence(warning, job.name ?? ''))),
        searchable && search,
        searchable && h('p.muted', plural(explanation.total, 'item')),
        explanation.items.length > 0 ? itemTable(explanation) : explanation.outcome === 'found' && empty('No name matches.'),
        footer?.(job),
      ],
      next: explanation.more && query.offset + PAGE_SIZE,
    };
  }, signal, {name: `${action}From`});
  return list;
}

/** @type {(job: Job, signal: AbortSignal) => HTMLElement} For the page of the job that does the search. */
export const ownFindings = (job, signal) => card(ACTION_TITLES[job.action ?? ''] ?? '', findings({id: job.job, action: job.action ?? ''}, signal));

/** @param {Job} job */
export const needsExplanation = job => ['INFEASIBLE', 'INF_OR_UNB'].includes(job.status) || Boolean(job.iisJob || job.relaxJob);

/**
 * For the page of an infeasible job: offers both searches, and shows those that have been made.
 * @param {Job} job
 * @param {AbortSignal} signal
 */
export function explanationCard(job, signal) {
  /** @type {Map<Action, {element: HTMLElement, closing: AbortController}>} */
  const shown = new Map();
  const problem = itself(notice('bad'));
  const content = h('div.stack');

  /** @type {(action: Action, id: string) => void} */
  function show(action, id) {
    shown.get(action)?.closing.abort();
    const closing = new AbortController();
    /** @param {Job} search */
    const footer = search => h('div.row', fellShort(search) && h('button', {type: 'button', onclick: () => start(action)}, 'Search again'), jobLink(id, 'The search’s job and log'));
    const onGone = () => {
      closing.abort();
      shown.delete(action);
      draw();
    };
    const element = itself(h('section.finding', {tabIndex: -1}, h('h3', ACTION_TITLES[action]), findings({id, action, onGone, footer}, AbortSignal.any([signal, closing.signal]))));
    shown.set(action, {element, closing});
  }

  /** @param {Action} action */
  async function start(action) {
    fill(problem);
    try {
      const made = await (action === 'iis' ? post(`jobs/${job.job}/iis`) : post(`jobs/${job.job}/relax`));
      show(action, made.job);
      draw();
      shown.get(action)?.element.focus();
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      fill(problem, `The search could not be started. ${problemText(error).split('; ')[0]}`);
    }
  }

  function draw() {
    const offered = ACTIONS.filter(action => !shown.has(action));
    fill(content,
      shown.size === 0 && h('p', 'A conflict is a small set of rows and bounds that cannot all hold. The least relaxation is the smallest change to them that makes the model feasible.'),
      offered.length > 0 && h('div.row', offered.map(action => h(`button.${shown.size === 0 && action === 'iis' ? 'primary' : ''}`, {key: action, type: 'button', onclick: () => start(action)}, BUTTONS[action]))),
      problem,
      ACTIONS.map(action => shown.get(action)?.element));
  }

  if (job.iisJob) show('iis', job.iisJob);
  if (job.relaxJob) show('relax', job.relaxJob);
  draw();
  return card(job.status === 'INF_OR_UNB' ? 'Is it infeasible, and why?' : 'Why is it infeasible?', content);
}
