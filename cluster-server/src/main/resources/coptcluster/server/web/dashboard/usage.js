import {h} from './dom.js';

/** @type {(signal: AbortSignal) => Page} */
export const usagePage = () => ({title: 'Usage', content: h('h1', 'Usage')});
