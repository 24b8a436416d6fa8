// The HTTP API. The token lives in this tab alone, and the password is never kept.

const ROOT = '/api/v1/';
const RETRY_MILLIS = 2000;
// The server sends an event every second, so this much silence means that the link is dead.
const SILENCE_MILLIS = 15000;

export class ApiError extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** Who is logged in, or null. A change is announced as a "login" event on the window. */
export let account = JSON.parse(sessionStorage.getItem('account'));

/** Whether it was the server that ended the last login. */
export let loginLapsed = false;

function setAccount(changed, lapsed = false) {
  account = changed;
  loginLapsed = lapsed;
  sessionStorage.setItem('account', JSON.stringify(changed));
  dispatchEvent(new Event('login'));
}

const bearer = () => ({Authorization: `Bearer ${account?.token}`});

function failure(status, text) {
  if (status === 401 && account) setAccount(null, true);
  try {
    return new ApiError(status, JSON.parse(text).error.message);
  } catch {
    return new ApiError(status, status ? `The server answered with status ${status}.` : 'The server cannot be reached.');
  }
}

export async function request(path, options = {}) {
  const response = await fetch(ROOT + path, {headers: bearer(), ...options}).catch(() => null);
  if (!response?.ok) throw failure(response?.status ?? 0, await response?.text());
  return response;
}

export const get = async (path, query = {}) => (await request(`${path}?${new URLSearchParams(query)}`)).json();
export const post = async (path, body) => (await request(path, {method: 'POST', body: JSON.stringify(body)})).json();
export const command = (name, ...words) => post(`commands/${name}`, {arguments: words});

/** The jobs that this browser submits belong to this secret, which outlives logins and tabs. */
function clientSecret() {
  if (!localStorage.getItem('secret')) {
    localStorage.setItem('secret', Array.from(crypto.getRandomValues(new Uint8Array(32)), byte => byte.toString(16).padStart(2, '0')).join(''));
  }
  return localStorage.getItem('secret');
}

export async function logIn(name, secret) {
  // A personal key names its user.
  const pair = /^[^:]+:[0-9a-f]{48}$/.test(secret.trim()) ? secret.trim() : `${name}:${secret}`;
  const headers = {Authorization: `Basic ${btoa(String.fromCharCode(...new TextEncoder().encode(pair)))}`, 'Client-Secret': clientSecret()};
  setAccount(await (await request('login', {method: 'POST', headers})).json());
}

export async function logOut() {
  await request('login', {method: 'DELETE'}).catch(() => {});
  setAccount(null);
}

/** Submits a model. Unlike fetch, XMLHttpRequest tells how far an upload has come. */
export function upload(file, query, onProgress, signal) {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    call.open('POST', `${ROOT}jobs?${query}`);
    call.setRequestHeader('Authorization', bearer().Authorization);
    call.upload.onprogress = event => onProgress(event.loaded / event.total || 0);
    call.onloadend = () => call.status === 201 ? resolve(JSON.parse(call.response)) : reject(failure(call.status, call.response));
    signal.addEventListener('abort', () => call.abort());
    call.send(file);
  });
}

async function readEvents(response, onEvent) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = '';
  for (let part; !(part = await reader.read()).done;) {
    const events = (rest + part.value).split('\n\n');
    rest = events.pop();
    for (const event of events) {
      const [, name, data] = /^event: (\w+)\ndata: (.*)$/s.exec(event);
      onEvent(name, JSON.parse(data));
    }
  }
}

/**
 * Passes on the server's events until the signal is raised, and connects again after a loss. It adds
 * "open", after which a job's events start over, "lost", and "refused", which is the last.
 */
export async function follow(query, onEvent, signal) {
  while (!signal.aborted) {
    const attempt = new AbortController();
    let silence;
    const heard = () => {
      clearTimeout(silence);
      silence = setTimeout(() => attempt.abort(), SILENCE_MILLIS);
    };
    try {
      heard();
      const response = await request(`events?${new URLSearchParams(query)}`, {signal: AbortSignal.any([signal, attempt.signal])});
      onEvent('open');
      await readEvents(response, (name, data) => {
        heard();
        onEvent(name, data);
      });
    } catch (error) {
      if (signal.aborted) return;
      if ([400, 403, 404].includes(error.status)) return onEvent('refused', error);
      // A broken stream shows as one of these. Anything else is a fault of the page.
      if (!(error instanceof ApiError || error.name === 'AbortError' || /network|stream|load/i.test(error.message))) reportError(error);
    } finally {
      clearTimeout(silence);
      attempt.abort();
    }
    if (!signal.aborted) onEvent('lost');
    await new Promise(resolve => setTimeout(resolve, RETRY_MILLIS));
  }
}
