// All racers of a job in one chart, with a table for its legend.
import {chart, seriesTone} from './chart.js';
import {fill, h, itself} from './dom.js';
import {engineTitle} from './engine-chooser.js';
import {PROGRESS_AXES} from './job-progress.js';
import {settingTexts} from './parameter-values.js';
import {raceColumns} from './race-curves.js';
import {badge, card, empty, statusBadge, table} from './view.js';
import {figure} from './words.js';

/** @typedef {Schema<'Race'>} Race */
/** @typedef {Schema<'Racer'>} Racer */

/** @type {Record<string, [string, Tone] | undefined>} What befalls only a racer. Any other status is a job's. */
const STATES = {
  WAITING: ['Waiting', ''],
  UNSTARTED: ['Never started', ''],
  INTERRUPTED: ['Stopped', ''],
  LOST: ['Lost', 'warn'],
  OVERTURNED: ['Overturned', 'bad'],
};

/** @param {Racer} racer */
const toneOf = racer => seriesTone(racer.number - 1);

/** @type {(race: Race, signal: AbortSignal) => ReturnType<typeof chart>} */
const raceChart = ({racers, winner}, signal) => chart({
  ...PROGRESS_AXES,
  label: 'Each racer’s best solution and bound over time',
  height: 280,
  legend: false,
  lines: racers.flatMap(racer => {
    const line = {tone: toneOf(racer), stepped: true, endsInDot: true, width: racer.number === winner ? 3.5 : 1.5};
    return [{...line, label: `Best solution of racer ${racer.number}`}, {...line, label: `Bound of racer ${racer.number}`, dashed: true}];
  }),
}, signal);

/** @type {(racer: Racer, winner: number | null) => Content} */
function standing({number, status}, winner) {
  const own = STATES[status];
  return [own ? badge(...own) : statusBadge(status), number === winner && [' ', badge('Winner', 'good')]];
}

/** @param {AbortSignal} signal */
export function raceCard(signal) {
  const content = h('div.stack.race');
  const element = itself(card('Race', content));
  /** @type {{lines: string, plot: ReturnType<typeof chart>, closing: AbortController} | undefined} */
  let drawn;
  /** The racer whose curves are shown alone, since curves often lie on each other; 0 for none. */
  let alone = 0;
  signal.addEventListener('abort', () => drawn?.closing.abort());

  /** @param {Race} race A chart's lines are fixed, so other racers or a winner take a new one. */
  function plotFor(race) {
    const lines = JSON.stringify([race.racers.map(racer => racer.number), race.winner]);
    if (drawn?.lines !== lines) {
      drawn?.closing.abort();
      const closing = new AbortController();
      drawn = {lines, closing, plot: raceChart(race, closing.signal)};
    }
    return drawn.plot;
  }

  /** @type {(racer: Racer, race: Race) => Content} */
  const chooser = (racer, race) => h('button', {
    type: 'button',
    title: 'Show only this racer’s curves',
    ariaPressed: String(racer.number === alone),
    onclick() {
      alone = racer.number === alone ? 0 : racer.number;
      draw(race);
    },
  }, h(`i.swatch.${toneOf(racer)}`), `Racer ${racer.number}`);

  /** @param {Race} race */
  function draw(race) {
    if (!race.racers.some(racer => racer.number === alone)) alone = 0;
    const columns = raceColumns(race.racers.map(racer => alone && racer.number !== alone ? {...racer, points: []} : racer));
    const hasCurves = columns.slice(1).some(values => values.some(value => value != null));
    const plot = plotFor(race);
    fill(content,
      hasCurves ? [plot, h('small.muted', 'A solid line is a racer’s best solution, and a dashed line is its bound.')] : empty('No solution or bound has been reported.'),
      table([
        ['Racer', racer => chooser(racer, race)],
        ['Status', racer => standing(racer, race.winner)],
        ['Variant', racer => settingTexts(racer.variant).join(', ') || h('span.muted', 'The job’s own parameters'), 'wraps'],
        ['Engine', racer => racer.engine && engineTitle(racer.engine)],
        ['Node', racer => racer.node, 'name'],
        ['Best solution', racer => figure(racer.points.at(-1)?.objective), 'number'],
        ['Bound', racer => figure(racer.points.at(-1)?.bound), 'number'],
      ], race.racers, racer => racer.number));
    plot.show(columns);
  }

  return Object.assign(element, {draw});
}
