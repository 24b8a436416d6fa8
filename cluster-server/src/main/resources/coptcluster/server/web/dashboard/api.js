// The HTTP API. The token lives in this tab alone, and the password is never kept.

export const ROOT = '/api/v1/';
const RETRY_MILLIS = 2000;
// The server sends an event every second, so this much silence means that the link is dead.
const SILENCE_MILLIS = 15000;
const DOWNLOAD_KEPT_MILLIS = 60000;

/** @typedef {Answer<'login', 'post'>} Account */
/** @typedef {Record<string, string | number | boolean | null | undefined | (string | number)[]>} Query */

export class ApiError extends Error {
  /**
   * @param {number} status Of HTTP, or 0 if there was no answer.
   * @param {string} message
   * @param {string} code The error's name in the API, such as NOT_FOUND, or '' if the answer was not the API's.
   */
  constructor(status, message, code = '') {
    super(message);
    this.status = status;
    this.code = code;
    // A reverse proxy answers for a server that it cannot reach.
    this.unreachable = status === 0 || (!code && [502, 503, 504].includes(status));
  }
}

/** @type {Account | null} Who is logged in. A change is announced as a "login" event on the window. */
export let account = JSON.parse(sessionStorage.getItem('account') ?? 'null');

/** @type {Account | null} The last login, if it was the server that ended it. */
export let lapsedAccount = null;

/** @type {(changed: Account | null, lapsed?: Account | null) => void} */
function setAccount(changed, lapsed = null) {
  account = changed;
  lapsedAccount = lapsed;
  sessionStorage.setItem('account', JSON.stringify(changed));
  dispatchEvent(new Event('login'));
}

export const bearer = () => ({Authorization: `Bearer ${account?.token}`});

/**
 * The error for an answer that is no success. If the login has ended, the page gives way to the login's.
 * @param {number} status
 * @param {string} text
 * @param {Account | null} sender A late refusal of an earlier login must not end the present one.
 */
export function failure(status, text, sender = account) {
  if (status === 401 && account && sender === account) setAccount(null, account);
  try {
    const {message, name} = JSON.parse(text).error;
    return new ApiError(status, message, name);
  } catch {
    const error = new ApiError(status, `The server answered with status ${status}.`);
    return error.unreachable ? new ApiError(status, 'The server cannot be reached.') : error;
  }
}

/** @type {(path: string, options?: RequestInit) => Promise<Response>} */
export async function request(path, options = {}) {
  const sender = account;
  const response = await fetch(ROOT + path, {headers: bearer(), ...options}).catch(() => null);
  if (!response?.ok) throw failure(response?.status ?? 0, await response?.text().catch(() => '') ?? '', sender);
  return response;
}

/** @type {(path: string, query?: Query) => string} A list repeats its name, and null, undefined and '' are left out. */
export function withQuery(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, values]) => [values].flat().filter(value => value != null && value !== '').map(value => [name, String(value)]));
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

/** @param {Response} response */
const body = response => response.json().catch(() => Promise.reject(failure(0, '')));

/** @type {<Path extends string>(path: Path, query?: Query) => Promise<Answer<Path>>} */
export const get = async (path, query) => body(await request(withQuery(path, query)));

/** @type {<Path extends string>(path: Path, query?: Query, content?: object) => Promise<Answer<Path, 'post'>>} */
export const post = async (path, query, content) => body(await request(withQuery(path, query), {method: 'POST', body: JSON.stringify(content)}));

/** @type {(name: string, words?: string[], node?: string) => Promise<Answer<'commands/name', 'post'>>} Runs a command of the tool. */
export const command = (name, words = [], node) => post(`commands/${name}`, {node}, {arguments: words});

/**
 * Saves an answer as a file. A plain link would not carry the login.
 * @param {string} path
 * @param {string} [name] By default, the name that the server gives.
 */
export async function download(path, name) {
  const response = await request(path);
  const content = await response.blob().catch(() => Promise.reject(new ApiError(0, 'The download broke off.')));
  const [, encoded] = /filename\*=UTF-8''([^;]+)/i.exec(response.headers.get('Content-Disposition') ?? '') ?? [];
  const [, plain] = /filename="([^"]+)"/i.exec(response.headers.get('Content-Disposition') ?? '') ?? [];
  save(content, name ?? (encoded ? decodeURIComponent(encoded) : plain ?? ''));
}

/** @type {(content: Blob, name: string) => void} Hands a file to the browser's downloads. */
export function save(content, name) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement('a'), {href, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_KEPT_MILLIS);
}

/** @param {number} bytes */
export const randomHex = bytes => Array.from(crypto.getRandomValues(new Uint8Array(bytes)), byte => byte.toString(16).padStart(2, '0')).join('');

/** The jobs that this browser submits belong to this secret, which outlives logins and tabs. */
function clientSecret() {
  const secret = localStorage.getItem('secret') || randomHex(32);
  localStorage.setItem('secret', secret);
  return secret;
}

/** @type {(name: string, secret: string) => Promise<void>} */
export async function logIn(name, secret) {
  // A personal key names its user.
  const pair = /^[^:]+:[0-9a-f]{48}$/.test(secret.trim()) ? secret.trim() : `${name}:${secret}`;
  const headers = {Authorization: `Basic ${btoa(String.fromCharCode(...new TextEncoder().encode(pair)))}`, 'Client-Secret': clientSecret()};
  setAccount(await body(await request('login', {method: 'POST', headers})));
}

/** The tab forgets its token at once, whether or not the server answers. */
export function logOut() {
  request('login', {method: 'DELETE', keepalive: true}).catch(() => {});
  setAccount(null);
}

/** @typedef {(name: string, data?: unknown) => void} Listener */

/** @type {(response: Response, onEvent: Listener) => Promise<void>} Ends when the stream ends or breaks. */
async function readEvents(response, onEvent) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let part; (part = await reader?.read().catch(() => null)) && !part.done;) {
    const events = (rest + part.value).split('\n\n');
    rest = events.pop() ?? '';
    for (const event of events) {
      const [, name, data] = /^event: (.+)\ndata: ?(.*)$/m.exec(event) ?? [];
      if (name) onEvent(name, JSON.parse(data || '{}'));
    }
  }
}

/**
 * Passes on the server's events, whatever their names, until the signal is raised, and connects again after a loss.
 * It adds "open", after which a job's events start over, "lost", and "refused", which is the last.
 * @type {(query: Query, onEvent: Listener, signal: AbortSignal) => Promise<void>}
 */
export async function follow(query, onEvent, signal) {
  while (!signal.aborted) {
    const attempt = new AbortController();
    let silence = 0;
    let ending = 'lost';
    const heard = () => {
      clearTimeout(silence);
      silence = setTimeout(() => attempt.abort(), SILENCE_MILLIS);
    };
    try {
      heard();
      const response = await request(withQuery('events', query), {signal: AbortSignal.any([signal, attempt.signal])});
      onEvent('open');
      await readEvents(response, (name, data) => {
        heard();
        if (!signal.aborted) onEvent(name, data);
      });
    } catch (error) {
      if (signal.aborted) return;
      if (!(error instanceof ApiError)) reportError(error);
      else if ([400, 403, 404].includes(error.status)) return onEvent('refused', error);
      // It is the job's home that is away, and not this server.
      else if (error.code === 'UNREACHABLE') ending = 'unreachable';
    } finally {
      clearTimeout(silence);
      attempt.abort();
    }
    if (!signal.aborted) onEvent(ending);
    await new Promise(resolve => setTimeout(resolve, RETRY_MILLIS));
  }
}
