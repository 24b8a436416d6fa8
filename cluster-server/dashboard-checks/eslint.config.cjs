const {configs} = require('@eslint/js');

const MARKUP = 'Text must stay text: build elements with h().';

module.exports = [configs.recommended, {
  rules: {
    // The type checker knows the browser's globals, and finds undefined names.
    'no-undef': 'off',
    'eqeqeq': ['error', 'always', {null: 'ignore'}],
    'no-eval': 'error',
    'no-var': 'error',
    'prefer-const': 'error',
    'no-restricted-globals': ['error', 'alert', 'confirm', 'event', 'name', 'prompt', 'status'],
    'no-restricted-properties': ['error', ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map(property => ({property, message: MARKUP}))],
  },
}];
