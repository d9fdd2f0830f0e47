import { proveExercise, proveLesson } from '../../support/lessons.ts'

proveExercise('17-shipping', { failsAt: ['packed/built', 'range/declared', 'ci/miscounts'] })

proveLesson('17-shipping', {
  wrong: [
    {
      name: 'builds only by hand',
      edits: { 'step-count/package.json': ['"prepack"', '"compile"'] },
      failsAt: 'packed/built',
      says: 'prepack',
    },
    {
      name: 'still exports the source',
      edits: {
        'step-count/package.json': [
          ['./lib/index.js', './src/index.ts'],
          ['"lib"', '"lib", "src"'],
        ],
      },
      failsAt: 'packed/runs',
      says: /left the row "step-count" out[^]*JavaScript/,
    },
    {
      name: 'asks for ^0.2.1',
      edits: { 'step-count/package.json': ['>=0.2.1-rc.2 <0.3', '^0.2.1'] },
      failsAt: 'range/admits',
      says: 'comes before its release',
    },
    {
      name: 'ends its range at 0.3.0',
      edits: { 'step-count/package.json': ['<0.3', '<0.3.0'] },
      failsAt: 'range/newer',
      says: '0.3.0-rc.1',
    },
    {
      name: 'tests only the source',
      edits: { 'step-count/ci.sh': [/dsh-kit check.*/, ''] },
      failsAt: 'ci/unpackable',
      says: 'what users get',
    },
  ],
})
