// Reads a parameter's values as people type them. Nothing here touches the page.

/** @typedef {Schema<'EngineParameter'>} Parameter */

/**
 * @typedef {object} Reading What a field says.
 * @property {number[]} values none if the field is empty or has a problem
 * @property {string} [problem]
 * @property {{question: string, asPercent: string, asTyped: string}} [doubt] with the field's text for either answer
 */

const SHARES = ['relgap', 'tunetargetrelgap'];
// A gap above this that has no percent sign was more likely meant as a percentage.
const LARGEST_LIKELY_SHARE = 0.2;
// Engines write "no limit" as a number at least this large, or as the largest integer.
const ENDLESS = 1e20;
const LARGEST_INTEGER = 2 ** 31 - 1;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d{1,3})?%?$/i;

/** @param {string} name */
export const isShare = name => SHARES.includes(name.toLowerCase());

/**
 * Moves the decimal point in the text, since 0.07 * 100 is not 7.
 * @param {number} value
 * @param {number} places
 */
function shifted(value, places) {
  const [digits, exponent] = value.toExponential().split('e');
  return Number(`${digits}e${Number(exponent) + places}`);
}

/** @param {number} value */
const plain = value => (value !== 0 && Math.abs(value) < 1e-4) || Math.abs(value) >= 1e15 ? value.toExponential().replace('e+', 'e') : String(value);

/**
 * A value as the pages show it.
 * @param {string} name
 * @param {number} value
 */
export const valueText = (name, value) => isShare(name) && Math.abs(value) < ENDLESS ? `${plain(shifted(value, 2))}%` : plain(value);

/** @param {Record<string, number> | undefined} parameters */
export const settingTexts = parameters => Object.entries(parameters ?? {}).map(([name, value]) => `${name} = ${valueText(name, value)}`);

/**
 * A job's value as it is put into a field again. A doubtful gap stays doubtful, so that it is questioned.
 * @param {string} name
 * @param {number} value
 */
export const fieldText = (name, value) => value > LARGEST_LIKELY_SHARE ? plain(value) : valueText(name, value);

/**
 * @param {Parameter} parameter
 * @param {number} value
 */
const isEndless = (parameter, value) => value >= (parameter.integer ? LARGEST_INTEGER : ENDLESS);

/** @param {Parameter} parameter */
export const defaultText = parameter => isEndless(parameter, parameter.default) ? 'no limit' : valueText(parameter.name, parameter.default);

/** @param {Parameter} parameter */
export function rangeText(parameter) {
  const [least, most] = [parameter.minimum, parameter.maximum].map(value => valueText(parameter.name, value));
  return `${parameter.integer ? 'a whole number' : 'a number'} from ${least}${isEndless(parameter, parameter.maximum) ? '' : ` to ${most}`}`;
}

/**
 * Whether a comma between digits is a decimal comma, separates values, or could be either.
 * @param {string} word has no blank
 * @param {boolean} integer
 */
function roleOfComma(word, integer) {
  if (/^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(word)) return 'thousands';
  const oneComma = /^[+-]?\d*,\d+(e[+-]?\d+)?%?$/i.test(word);
  if (oneComma && !integer) return /^[+-]?0?,|,0|[e%]/i.test(word) ? 'decimal' : 'either';
  // As in 0,01,0,02, in 0,1,0,2 and in 1.000,5.
  const mixed = /,0\d|^[1-9]\d{0,2}(\.\d{3})+,\d+$/.test(word) || (!integer && /(^|,)0,\d+(,|$)/.test(word));
  return mixed ? 'unclear' : 'list';
}

/**
 * The numbers in a field, each still as text.
 * @param {string} text
 * @param {boolean} integer
 * @returns {{words: string[], problem?: string}}
 */
function split(text, integer) {
  const words = [];
  const tidy = text.replaceAll('−', '-').replace(/\s+%/g, '%').replaceAll('%,', '%;');
  for (const part of tidy.split(/;|\s*,\s|\s,|,$/).map(each => each.trim())) {
    if (/^[1-9]\d{0,2}(\s\d{3})+$/.test(part)) {
      return {words: [], problem: `Write ${part.replace(/\s/g, '')} for one number, or put semicolons between several.`};
    }
    for (const word of part.split(/\s+/).filter(Boolean)) {
      const role = roleOfComma(word, integer);
      if (role === 'thousands') {
        return {words: [], problem: `“${word}” can be read in several ways. Write ${word.replaceAll(',', '')} for one large number, a point for decimals, or semicolons between several values.`};
      } else if (role === 'either') {
        return {words: [], problem: `Is “${word}” one value or two? Write ${word.replace(',', '.')} or ${word.replace(',', '; ')}.`};
      } else if (role === 'unclear') {
        return {words: [], problem: `“${word}” can be read in several ways. Write decimals with a point, and put semicolons between values.`};
      }
      words.push(...(role === 'decimal' ? [word.replace(',', '.')] : word.split(',').filter(Boolean)));
    }
  }
  return words.length === 0 && text.trim() ? {words, problem: `“${text.trim()}” is not a number.`} : {words};
}

/** @param {string} word */
const numberOf = word => word.endsWith('%') ? shifted(Number(word.slice(0, -1)), -2) : Number(word);

/**
 * @param {string} word
 * @param {string} name
 * @param {Parameter} [parameter]
 */
function faultOf(word, name, parameter) {
  if (!NUMBER.test(word) || !Number.isFinite(Number(word.replace('%', '')))) return `“${word}” is not a number. Write numbers such as 600, 0.5 or 1e-6, with no unit.`;
  if (word.endsWith('%') && !isShare(name)) return `${name} is not a percentage.`;
  if (!parameter) return undefined;
  const value = numberOf(word);
  if (parameter.integer && /\.\d{3}$/.test(word)) return `${name} takes a whole number. Write it without a point.`;
  if (value > parameter.maximum && isEndless(parameter, parameter.maximum)) return `${word} is too large for ${name}. Leave the field empty for the default.`;
  const fits = value >= parameter.minimum && value <= parameter.maximum && (!parameter.integer || Number.isInteger(value));
  return fits ? undefined : `${name} takes ${rangeText(parameter)}, not ${word}.`;
}

/**
 * @param {string[]} words
 * @param {string} name
 * @returns {Reading['doubt']}
 */
function doubtAbout(words, name) {
  /** @param {string} word */
  const bare = word => !word.endsWith('%') && Number(word) > LARGEST_LIKELY_SHARE;
  const first = words.find(bare);
  if (!isShare(name) || !first) return undefined;
  return {
    question: `${name} ${first} means ${valueText(name, Number(first))}, so a poor solution would count as optimal. Did you mean ${first}%?`,
    asPercent: words.map(word => bare(word) ? `${word}%` : word).join('; '),
    asTyped: words.map(word => bare(word) ? valueText(name, Number(word)) : word).join('; '),
  };
}

/**
 * @param {string} text one value, or several for a sweep
 * @param {string} name
 * @param {Parameter} [parameter] absent while the engine cannot be asked
 * @returns {Reading}
 */
export function readValues(text, name, parameter) {
  const {words, problem = words.map(word => faultOf(word, name, parameter)).find(Boolean)} = split(text, parameter?.integer ?? false);
  return problem ? {values: [], problem} : {values: [...new Set(words.map(numberOf))], doubt: doubtAbout(words, name)};
}

/**
 * Every combination of the values. The last parameter changes fastest, as in copt_cmd.
 * @param {[string, number[]][]} axes
 * @returns {Record<string, number>[]}
 */
export function combinations(axes) {
  /** @type {Record<string, number>[]} */
  let points = [{}];
  for (const [name, values] of axes) points = points.flatMap(point => values.map(value => ({...point, [name]: value})));
  return points;
}
