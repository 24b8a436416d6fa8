// Where a tuning run stands, and the settings that it has compared.
import {h} from './dom.js';
import {settingTexts} from './parameter-values.js';
import {badge, bar, empty, notice, table, tile} from './view.js';
import {count, duration, figure, gap, percent, plural, roundDuration} from './words.js';

/** @typedef {Schema<'Tuning'>} Tuning */
/** @typedef {Schema<'TuningRow'>} Row */

const PHASES = {
  baseline: ['Baseline', 'It measures the defaults'],
  search: ['Search', 'It tries other settings'],
  confirmation: ['Confirmation', 'It tests the winner on fresh seeds'],
  done: ['Done', ''],
};

/** @type {Record<Tuning['measure'], [string, (score: number) => string]>} */
const MEASURES = {time: ['Time', duration], gap: ['Gap', gap], objective: ['Objective', figure], bound: ['Bound', figure]};

/** @type {Record<Tuning['verdict'], Tone>} */
const TONES = {improved: 'good', unconfirmed: 'warn', defaults: 'busy', noise: 'busy'};

/** @param {Row} row */
const isDefaults = row => Object.keys(row.changes).length === 0;

/** @param {number | null | undefined} gain */
function gainText(gain) {
  if (gain == null) return '–';
  return Math.round(100 * gain) === 0 ? 'none' : `${percent(Math.abs(gain))} ${gain > 0 ? 'better' : 'worse'}`;
}

/** @type {(tuning: Tuning, status: string) => HTMLElement} */
export function tuningTiles({phase, seconds, allowedSeconds, trialsDone, trialsRunning, settingsTried, rows, verdict}, status) {
  const running = status === 'RUNNING';
  const [step, doing] = running ? PHASES[phase] : [{OPTIMAL: 'Done', QUEUED: 'Waiting'}[status] ?? 'Stopped', ''];
  const chosen = rows.find(row => row.chosen && !isDefaults(row));
  return h('div.tiles.figures',
    tile('Phase', step, doing),
    tile('Time', duration(seconds, 0), [running && bar(seconds / allowedSeconds), `of ${roundDuration(allowedSeconds)}`]),
    tile('Trials', count(trialsDone), [running && `${count(trialsRunning)} running · `, `${plural(settingsTried, 'setting')} tried`]),
    tile('Against the defaults', chosen ? gainText(chosen.gain) : 'No gain', chosen && (verdict === 'improved' ? 'Confirmed on fresh seeds' : 'Not confirmed')));
}

/** @param {Tuning} tuning */
function settingsTable({measure, rows, phase}) {
  const [title, format] = MEASURES[measure];
  /** @param {Row} row The time of a trial that was stopped is only the least that it needed. */
  const score = row => row.score != null && `${row.stopped > 0 && measure === 'time' ? '> ' : ''}${format(row.score)}`;
  /** @param {Row} row */
  const settings = row => [settingTexts(row.changes).join(', ') || 'The defaults', row.chosen && [' ', badge(phase === 'done' ? 'Chosen' : 'Best so far', 'good')]];
  return table([
    ['Settings', settings, 'wraps'],
    [title, score, 'number'],
    ['Against the defaults', row => !isDefaults(row) && gainText(row.gain), 'number'],
    ['Trials', row => `${count(row.trials)}${row.stopped > 0 ? ` (${count(row.stopped)} stopped)` : ''}`, 'number'],
    ['Remark', row => row.remark, 'wraps'],
  ], rows, row => JSON.stringify(row.changes));
}

/** @type {(tuning: Tuning, actions: Content) => HTMLElement} */
export const tuningCard = (tuning, actions) => h('section.card.stack.tuning',
  h('div.row.spread', h('h2', 'Settings'), actions),
  tuning.phase === 'done' && notice(TONES[tuning.verdict], tuning.conclusion),
  tuning.rows.length ? settingsTable(tuning) : empty(tuning.phase === 'done' ? 'No trial has ended.' : 'No trial has ended yet.'));
