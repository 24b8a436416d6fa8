import {h, itself} from './dom.js';
import uPlot from './uplot.js';

const FONT = '11px Inter, system-ui, sans-serif';
const WHOLE_STEPS = [1, 2, 5].flatMap(step => [1, 10, 100, 1e3, 1e4, 1e5, 1e6].map(scale => step * scale)).sort((a, b) => a - b);

/** How many colours style.css has for series. The last is grey. */
const MAX_SERIES = 8;
const MAX_BAR_LABELS = 5;

/** @param {number} place From 0. The series that have no colour left share the last. */
export const seriesTone = place => `series-${Math.min(place, MAX_SERIES - 1)}`;

/** @param {string} name */
const color = name => () => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** @type {(seconds: number, step: number) => string} */
const clock = (seconds, step) => new Date(1000 * seconds).toLocaleTimeString([], {hour: '2-digit', minute: '2-digit', second: step < 60 ? '2-digit' : undefined, hourCycle: 'h23'});

/** @type {{range: uPlot.Scale.Range, incrs: number[]}} A scale for counts: from zero, in whole steps. */
export const COUNTS = {range: (plot, least, most) => [0, Math.max(1, most) * 1.1], incrs: WHOLE_STEPS};

/** @type {(plot: uPlot, line: number) => number[] | null} */
function lastPoint({data}, line) {
  const last = Array.from(data[line]).findLastIndex(value => value != null);
  return last < 0 ? null : [last];
}

/**
 * @typedef {object} Chart
 * @property {string} label
 * @property {{label: string, tone: string, dashed?: boolean, filled?: boolean, stepped?: boolean, width?: number, endsInDot?: boolean}[]} lines
 * @property {boolean} [legend] False if the page has its own.
 * @property {number} [height]
 * @property {(value: number) => string} [format]
 * @property {uPlot.Scale.Range} [range]
 * @property {number[]} [incrs]
 * @property {(seconds: number) => string} [elapsed] Formats x, which is then no time of day.
 */

/**
 * A line chart that follows its element's width and the colour scheme. Give it data with show(columns).
 * @param {Chart} description
 * @param {AbortSignal} signal
 */
export function chart({label, lines, legend = true, height = 170, format = String, range, incrs, elapsed}, signal) {
  const element = itself(h('div.chart', {role: 'img', ariaLabel: label}));
  const axis = {stroke: color('muted'), font: FONT, ticks: {show: false}, grid: {stroke: color('line'), width: 1}};
  const plot = new uPlot({
    width: 200,
    height,
    padding: [8, 26, 0, 0],
    cursor: {show: legend, y: false, drag: {x: false}},
    legend: {show: legend, markers: {stroke: (self, index) => `var(--${lines[index - 1].tone})`}},
    scales: {x: {time: !elapsed}, y: range ? {range} : {}},
    axes: [
      {...axis, grid: {show: false}, size: 28, space: 80, values: (self, ticks, index, space, step) => ticks.map(tick => elapsed ? elapsed(tick) : clock(tick, step))},
      {...axis, ...(incrs && {incrs}), values: (self, ticks) => ticks.map(tick => format(tick)), size: (self, labels) => 14 + 7 * Math.max(2, ...(labels ?? []).map(text => text.length))},
    ],
    series: [{}, ...lines.map(/** @returns {uPlot.Series} */ line => ({
      label: line.label,
      stroke: color(line.tone),
      width: line.width ?? (line.dashed ? 1 : 2),
      dash: line.dashed ? [5, 4] : [],
      fill: line.filled ? () => color(line.tone)() + '22' : undefined,
      paths: line.stepped ? uPlot.paths.stepped?.({align: 1}) : undefined,
      points: {show: self => self.data[0].length === 1, size: 7, ...(line.endsInDot && {filter: lastPoint, fill: color(line.tone)})},
      value: (self, value) => value == null ? '–' : format(value),
    }))],
  }, [[], ...lines.map(() => [])], element);
  const fit = () => element.clientWidth && element.clientWidth !== plot.width && plot.setSize({width: element.clientWidth, height});
  // A frame later, since a change of size from within the observer counts as an error of the page.
  const widths = new ResizeObserver(() => requestAnimationFrame(fit));
  widths.observe(element);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => plot.redraw(), {signal});
  signal.addEventListener('abort', () => {
    widths.disconnect();
    plot.destroy();
  });
  /** @param {(number | null | undefined)[][]} columns The x values, then each line's. */
  function show(columns) {
    element.dataset.points = String(columns[0].length);
    plot.setData(/** @type {uPlot.AlignedData} */ (columns));
  }
  return Object.assign(element, {show});
}

/** @typedef {{label: string, values: number[]}} Series */

/** @param {number[]} values */
const sum = values => values.reduce((a, b) => a + b, 0);

/** @type {(series: Series[]) => Series[]} The largest come first, and those that have no colour left become one. */
function largest(series) {
  const sorted = [...series].sort((a, b) => sum(b.values) - sum(a.values));
  if (sorted.length <= MAX_SERIES) return sorted;
  const rest = sorted.splice(MAX_SERIES - 1);
  return [...sorted, {label: `${rest.length} others`, values: rest[0].values.map((value, index) => sum(rest.map(each => each.values[index])))}];
}

/**
 * Stacked bars, one for each category. Each series has a value for each category. It is plain content, for fill().
 * @param {{label: string, categories: string[], series: Series[], format?: (value: number) => string}} description
 */
export function barChart({label, categories, series, format = String}) {
  const shown = largest(series);
  const most = Math.max(0, ...categories.map((category, index) => sum(shown.map(each => each.values[index]))));
  const labelEvery = Math.ceil(categories.length / MAX_BAR_LABELS);
  /** @type {(category: string, index: number) => HTMLElement} */
  const stack = (category, index) => h('div', {'data-label': index % labelEvery === Math.floor(labelEvery / 2) ? category : undefined}, shown.map((each, place) => {
    if (!each.values[index]) return null;
    const piece = h(`div.series-${place}`, {title: `${category}\n${each.label}: ${format(each.values[index])}`});
    piece.style.height = `${100 * each.values[index] / most}%`;
    return piece;
  }));
  return h('div.bar-chart', {role: 'img', ariaLabel: label},
    h('div.scale', (most ? [most, most / 2, 0] : [0]).map(value => h('span', format(value)))),
    h('div.stacks', categories.map(stack)),
    h('div.legend.row', shown.map((each, place) => h('span', h(`i.series-${place}`), each.label))));
}
