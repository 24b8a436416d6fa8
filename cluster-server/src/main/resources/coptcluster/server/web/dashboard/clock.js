// Times that go on between the server's reports.
import {fill, h} from './dom.js';
import {duration} from './words.js';

const TICK_MILLIS = 250;

/** @param {number} startMillis */
const since = startMillis => duration(Math.max(0, performance.now() - startMillis) / 1000, 0);

/** @type {(seconds: number, asOfMillis?: number) => HTMLElement} A time that counts on from a fresh report. */
export function ticking(seconds, asOfMillis = performance.now()) {
  const startMillis = asOfMillis - 1000 * seconds;
  return h('span', {'data-start': String(startMillis)}, since(startMillis));
}

/** For reports that repeat an old figure: gives a function whose time counts on from when the figure last changed. */
export function stopwatch() {
  let last = {seconds: NaN, millis: 0};
  /** @type {(seconds: number | null | undefined, running: boolean) => Content} */
  return (seconds, running) => {
    const counted = running ? seconds ?? 0 : NaN;
    if (counted !== last.seconds) last = {seconds: counted, millis: performance.now()};
    return running ? ticking(last.seconds, last.millis) : duration(seconds);
  };
}

setInterval(() => {
  // Without a connection, nobody knows whether these times still run.
  if (document.hidden || !document.getElementById('offline')?.hidden) return;
  document.querySelectorAll('[data-start]').forEach(each => fill(each, since(Number(each.getAttribute('data-start')))));
}, TICK_MILLIS);
