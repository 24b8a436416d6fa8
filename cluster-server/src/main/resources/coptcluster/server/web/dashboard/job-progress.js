// The plot and the log of a job, which grow with its events.
import {chart} from './chart.js';
import {h} from './dom.js';
import uPlot from './uplot.js';
import {empty} from './view.js';
import {figure} from './words.js';

/** @typedef {{seconds?: number | null, objective?: number | null, bound?: number | null}} Point */

const MAX_LOG_CHARS = 200000;

/** Pixels from its end within which a log still follows new lines. */
const NEAR_END = 24;

/** @param {number} seconds */
const elapsed = seconds => seconds < 120 ? `${figure(seconds)} s` : seconds < 7200 ? `${+(seconds / 60).toFixed(1)} min` : `${+(seconds / 3600).toFixed(1)} h`;

/** @type {uPlot.Range.Function} The first solutions are often so poor that they would flatten the rest, so they may lie off the chart. */
function settledRange({data: [allTimes, ...lines]}) {
  const times = Array.from(allTimes);
  const values = lines.flatMap(line => {
    const figures = Array.from(line);
    // A racer that starts late has its first solutions late.
    const start = times[figures.findIndex(value => value != null)] ?? 0;
    const settled = start + ((times.at(-1) ?? 0) - start) / 5;
    return figures.slice(Math.max(0, times.findLastIndex(time => time <= settled)));
  }).filter(value => value != null);
  return values.length ? uPlot.rangeNum(values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b)), 0.1, true) : [0, 1];
}

/** The axes of a chart of solutions and bounds over a job's time. */
export const PROGRESS_AXES = {height: 230, format: figure, range: settledRange, elapsed};

/** @param {AbortSignal} signal */
export function progressPlot(signal) {
  const plot = chart({
    ...PROGRESS_AXES,
    label: 'Best solution and bound over time',
    lines: [{label: 'Best solution', tone: 'accent', stepped: true}, {label: 'Bound', tone: 'good', stepped: true}],
  }, signal);
  const nothing = empty('No solution or bound has been reported.');
  /** @type {Point[]} */
  let points = [];

  /** @param {Point} latest */
  function draw(latest) {
    const shown = [...points, latest].filter(point => point.seconds != null && (point.objective != null || point.bound != null)).sort((a, b) => Number(a.seconds) - Number(b.seconds));
    plot.hidden = shown.length === 0;
    nothing.hidden = !plot.hidden;
    plot.show([shown.map(point => Number(point.seconds)), shown.map(point => point.objective), shown.map(point => point.bound)]);
  }

  draw({});
  return {
    content: [plot, nothing],
    draw,
    /** @param {{points: Point[]}} more */
    add: more => points = points.concat(more.points),
    clear() {
      points = [];
      draw({});
    },
  };
}

export function logView() {
  const element = h('pre', {tabIndex: 0, role: 'log', ariaLive: 'off', ariaLabel: 'Log'});
  const toEnd = () => element.scrollTop = element.scrollHeight;
  let chars = 0;
  return {
    element,
    toEnd,
    /** @param {{text: string}} more */
    add({text}) {
      const following = element.scrollHeight - element.scrollTop - element.clientHeight < NEAR_END;
      element.append(text);
      for (chars += text.length; chars > MAX_LOG_CHARS && element.childNodes.length > 1; element.firstChild?.remove()) {
        chars -= element.firstChild?.textContent?.length ?? 0;
      }
      if (following) toEnd();
    },
    clear() {
      chars = 0;
      element.replaceChildren();
    },
  };
}
