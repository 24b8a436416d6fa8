// How a job's result is put into a word or two, wherever it is shown.
import {badge, statusBadge} from './view.js';
import {gap} from './words.js';

/**
 * @typedef {object} Result What a job and a line of the history have in common.
 * @property {string} status
 * @property {number | null} [gap]
 * @property {number | null} [objective]
 * @property {number | null} [bound]
 * @property {string | null} [action]
 * @property {string | null} [outcome]
 * @property {Schema<'Tuning'> | null} [tuning]
 */

// The engines' default RelGap and AbsGap, with room for their ways of rounding.
const USUAL_GAP = 1.05e-4;
const USUAL_DIFFERENCE = 1.05e-6;

/** @type {Record<string, string | undefined>} */
export const ACTION_TITLES = {iis: 'Conflict', relax: 'Least relaxation', tune: 'Tuning'};

/** @type {Record<string, string | undefined>} */
const OUTCOMES = {feasible: 'Model is feasible', impossible: 'No relaxation helps'};

/** @type {Record<Schema<'Tuning'>['verdict'], [string, Tone]>} */
const VERDICTS = {improved: ['Improved', 'good'], unconfirmed: ['Gain unconfirmed', 'warn'], defaults: ['Defaults kept', ''], noise: ['Defaults kept', '']};

/**
 * Whether it counts as optimal only because a wider gap than the usual one was allowed.
 * @param {Result} result
 */
export function isLooselyOptimal({status, gap: share, objective, bound}) {
  if (status !== 'OPTIMAL' || share == null || objective == null) return false;
  // Near zero, a tiny difference is a large share.
  const difference = bound == null ? share * Math.abs(objective) : Math.abs(objective - bound);
  return share > USUAL_GAP && (difference > USUAL_DIFFERENCE || (bound == null && objective === 0));
}

/** @param {Result} result */
export function resultBadge(result) {
  // For a tuning run, OPTIMAL only means that it came to its end. The history does not know its verdict.
  if (result.action === 'tune' && result.status === 'OPTIMAL') return result.tuning ? badge(...VERDICTS[result.tuning.verdict]) : badge('Finished');
  if (result.outcome === 'found') return badge(result.action === 'iis' ? 'Conflict found' : 'Relaxation found', 'busy');
  const outcome = OUTCOMES[result.outcome ?? ''];
  if (outcome) return badge(outcome, 'warn');
  return isLooselyOptimal(result) ? badge(`Within ${gap(result.gap)}`, 'warn') : statusBadge(result.status);
}
