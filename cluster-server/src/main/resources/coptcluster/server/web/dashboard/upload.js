import {account, bearer, failure, ROOT, withQuery} from './api.js';

/**
 * Submits a model. Unlike fetch, XMLHttpRequest tells how far an upload has come.
 * @type {(file: Blob, query: import('./api.js').Query, onProgress: (share: number) => unknown, signal: AbortSignal) => Promise<Answer<'jobs', 'post'>>}
 */
export function upload(file, query, onProgress, signal) {
  const sender = account;
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    const abort = () => call.abort();
    call.open('POST', ROOT + withQuery('jobs', query));
    call.setRequestHeader('Authorization', bearer().Authorization);
    call.upload.onprogress = event => onProgress(event.loaded / event.total || 0);
    call.onloadend = () => {
      signal.removeEventListener('abort', abort);
      try {
        // A repeated key is answered with 200, and the job that it made the first time.
        if ([200, 201].includes(call.status)) resolve(JSON.parse(call.response));
        else reject(failure(call.status, call.response, sender));
      } catch {
        reject(failure(0, ''));
      }
    };
    signal.addEventListener('abort', abort);
    call.send(file);
  });
}
