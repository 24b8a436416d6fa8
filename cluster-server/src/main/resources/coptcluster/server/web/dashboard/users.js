import {h} from './dom.js';

/** @type {(signal: AbortSignal) => Page} */
export const usersPage = () => ({title: 'Users', content: h('h1', 'Users')});
