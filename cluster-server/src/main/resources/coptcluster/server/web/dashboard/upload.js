import {bearer, failure, ROOT} from './api.js';

/**
 * Submits a model. Unlike fetch, XMLHttpRequest tells how far an upload has come.
 * @type {(file: Blob, query: URLSearchParams, onProgress: (share: number) => unknown, signal: AbortSignal) => Promise<Answer<'jobs', 'post'>>}
 */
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
