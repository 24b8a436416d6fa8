// Figures, times and names as a page writes them.

/** @typedef {number | null | undefined} Figure */

/** Digits beyond these are the noise of binary fractions, as in 30.999999999999996. */
export const TRUE_DIGITS = 15;

/** In a large number, those digits leave too few decimals, so rounding may remove no more than this. */
const MAX_ROUNDING = 1e-6;

/** A solver's sums are noisier still, as in 66.9999999999997. A figure this near a short one is that one. */
const SHORT_DIGITS = 10;
const NOISE = {relative: 1e-13, absolute: 1e-9};

/** @param {Figure} value */
export function figure(value) {
  if (value == null) return '–';
  // Written out, such a number would end in zeros that it does not have.
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return value.toExponential();
  const short = Number(value.toPrecision(SHORT_DIGITS));
  if (Math.abs(value - short) <= Math.min(NOISE.absolute, NOISE.relative * Math.abs(value))) return String(short);
  const rounded = Number(value.toPrecision(TRUE_DIGITS));
  return String(Math.abs(value - rounded) <= MAX_ROUNDING ? rounded : value);
}

/** @param {number} value */
export const count = value => value.toLocaleString('en');

/** @type {(amount: number, one: string, many?: string) => string} As in "1 token" and "2 tokens". */
export const plural = (amount, one, many = `${one}s`) => `${count(amount)} ${amount === 1 ? one : many}`;

/** @type {(share: Figure, digits?: number) => string} */
export const percent = (share, digits = 0) => share == null ? '–' : `${(100 * share).toFixed(digits)}%`;

/** @param {Figure} share */
export const gap = share => share && share > 0 && share < 1e-4 ? '< 0.01%' : percent(share, 2);

/** @param {number} megabytes */
export const gigabytes = megabytes => `${(megabytes / 1024).toFixed(1)} GB`;

/** @param {string | null | undefined} time */
export const moment = (time, withYear = false) => time && new Date(time).toLocaleString([], {year: withYear ? 'numeric' : undefined, month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', second: '2-digit', hourCycle: 'h23'});

/** @param {number} millis Since 1970. */
export const minuteOf = millis => new Date(millis).toLocaleString([], {month: 'short', day: 'numeric', hour: '2-digit', minute: '2-digit', hourCycle: 'h23'});

/** @type {(seconds: Figure, decimals?: number) => string} The decimals are those of a time under ten seconds. */
export function duration(seconds, decimals = 2) {
  if (seconds == null) return '–';
  if (seconds < 10 && decimals) return `${seconds.toFixed(decimals)} s`;
  if (seconds < 60) return `${Math.floor(seconds)} s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${Math.floor(seconds % 60)} s` : `${count(Math.floor(minutes / 60))} h ${minutes % 60} min`;
}

/** @param {number} seconds A time that someone has chosen, so "2 h" and not "2 h 0 min". */
export const roundDuration = seconds => duration(seconds, 0).replace(/ 0 (s|min)$/, '');

/**
 * Gives a text its capital, unless it starts with one of the names, or with what looks like a file, an address or an id.
 * @param {string} text
 * @param {...(string | null | undefined)} names
 */
export function sentence(text, ...names) {
  const plainWord = /^[a-z]+(,? |$)/.test(text) && !names.some(name => name && `${text} `.startsWith(`${name} `));
  return plainWord ? text[0].toUpperCase() + text.slice(1) : text;
}

/** @type {(text: string, most?: number) => string} Leaves out the middle, since names often differ only at the end. */
export function shortened(text, most = 60) {
  const letters = [...text];
  const half = Math.floor(most / 2);
  return letters.length <= most ? text : `${letters.slice(0, most - half - 1).join('')}…${letters.slice(-half).join('')}`;
}

/** @param {string} text For a search that ignores case. */
export const folded = text => text.normalize('NFC').toLowerCase();

/** @param {string} path */
export const fileName = path => path.replace(/^.*[/\\]/s, '');
