// Reservations along the clock: a lane for each, below one that adds them up. It is plain content, for fill().
import {h} from './dom.js';
import {count, minuteOf, plural} from './words.js';

/** @typedef {Schema<'Reservation'>} Reservation */
/** @typedef {{from: number, to: number}} Span In milliseconds since 1970. */

const HOUR_MILLIS = 3600000;

/** The part of the width that lies before now. */
const PAST_SHARE = 1 / 24;

/** A tick this near an edge would have its label cut off. */
const EDGE_SHARE = 0.06;
const MAX_TICKS = 9;

/** @type {(one: Span, other: Span) => boolean} */
const overlap = (one, other) => one.from < other.to && other.from < one.to;

/** @type {(from: string, to: string) => Span} */
const between = (from, to) => ({from: Date.parse(from), to: Date.parse(to)});

/**
 * The times during which any tokens are reserved, each with their sum.
 * @param {Pick<Reservation, 'tokens' | 'occurrences'>[]} reservations
 * @returns {(Span & {tokens: number})[]}
 */
function reservedSums(reservations) {
  const changes = reservations.flatMap(({tokens, occurrences}) => occurrences.flatMap(({start, end}) => [[Date.parse(start), tokens], [Date.parse(end), -tokens]])).sort((a, b) => a[0] - b[0]);
  let tokens = 0;
  return changes.slice(0, -1).map(([from, change], index) => ({from, to: changes[index + 1][0], tokens: tokens += change})).filter(step => step.tokens > 0 && step.from < step.to);
}

/** @param {Span} shown Whole hours or midnights on this browser's clock. */
function ticks(shown) {
  const hours = (shown.to - shown.from) / HOUR_MILLIS;
  const step = [3, 24].find(each => hours / each <= MAX_TICKS) ?? 48;
  const margin = (shown.to - shown.from) * EDGE_SHARE;
  const midnight = new Date(shown.from).setHours(0, 0, 0, 0);
  return Array.from({length: Math.ceil((hours + 24) / step)}, (unused, index) => new Date(new Date(midnight).setHours(index * step)))
    .filter(time => time.getTime() > shown.from + margin && time.getTime() < shown.to - margin);
}

/** @param {Date} time */
const tickText = time => time.toLocaleString([], time.getHours() === 0 ? {month: 'short', day: 'numeric'} : {hour: '2-digit', minute: '2-digit', hourCycle: 'h23'});

/** @param {Span} span */
const spanText = ({from, to}) => `${minuteOf(from)} to ${minuteOf(to)}`;

/**
 * @param {Reservation[]} reservations
 * @param {{now: number, hours: number, totalTokens: number}} view
 */
export function timeLine(reservations, {now, hours, totalTokens}) {
  const ahead = hours * HOUR_MILLIS;
  const shown = {from: now - ahead * PAST_SHARE / (1 - PAST_SHARE), to: now + ahead};
  /** @param {number} time */
  const offset = time => 100 * Math.min(1, Math.max(0, (time - shown.from) / (shown.to - shown.from)));

  /** @type {(classes: string, span: Span, title: string, heightShare?: number) => Content} */
  function block(classes, span, title, heightShare = 1) {
    if (!overlap(span, shown) || span.from === span.to) return null;
    const element = h(`div.${classes}`, {title: `${title}\n${spanText(span)}`});
    Object.assign(element.style, {left: `${offset(span.from)}%`, width: `${offset(span.to) - offset(span.from)}%`, height: `${100 * heightShare}%`});
    return element;
  }

  /** @type {(classes: string, time: number, text: string) => HTMLElement} */
  function mark(classes, time, text) {
    const element = h(`div.${classes}`, h('span', text));
    element.style.left = `${offset(time)}%`;
    return element;
  }

  function sumLane() {
    const sums = reservedSums(reservations).filter(step => overlap(step, shown));
    const most = sums.reduce((largest, step) => Math.max(largest, step.tokens), 0);
    const top = Math.max(1, totalTokens, most);
    const total = h('div.total');
    total.style.height = `${100 * totalTokens / top}%`;
    return h('div.lane',
      h('p', h('strong', 'All together'), h('span.muted', ` up to ${count(most)} of the cluster’s ${plural(totalTokens, 'token')}`)),
      h('div.track.sum', total, sums.map(step => {
        const title = `${count(step.tokens)} of ${plural(totalTokens, 'token')}`;
        return [step.tokens > totalTokens && block('lacking', step, title, step.tokens / top), block('reserved', step, title, Math.min(step.tokens, totalTokens) / top)];
      })));
  }

  /** @param {Reservation} reservation */
  function lane({name, tokens, lackingTokens, occurrences}) {
    const times = occurrences.map(({start, end}) => between(start, end));
    const later = times.length > 0 && times[0].from >= shown.to && ` · starts ${minuteOf(times[0].from)}`;
    return h('div.lane', {key: name},
      h('p', h('strong', name), h('span.muted', ` ${plural(tokens, 'token')}`, later), lackingTokens > 0 && h('span.fault', ` · lacks ${count(lackingTokens)}`)),
      h('div.track',
        occurrences.map(({leadStart, start}) => block('lead', between(leadStart, start), `Lead time of ${name}`)),
        times.map(span => block('reserved', span, `${name}: ${plural(tokens, 'token')}`)),
        lackingTokens > 0 && block('lacking', times[0], `${name} lacks ${plural(lackingTokens, 'token')} now`, lackingTokens / tokens)));
  }

  return [
    h('div.time-line', {role: 'img', ariaLabel: 'The reservations on a time line. The table below has the same facts.'},
      h('div.ticks', ticks(shown).map(time => mark('tick', time.getTime(), tickText(time)))),
      sumLane(),
      reservations.map(lane),
      mark('now', now, 'Now')),
    h('div.row.time-line-legend', Object.entries({reserved: 'Reserved', lead: 'Lead time', lacking: 'Lacking', total: 'The cluster’s tokens'}).map(([kind, text]) => h('span', h(`i.swatch.${kind}`), text))),
  ];
}
