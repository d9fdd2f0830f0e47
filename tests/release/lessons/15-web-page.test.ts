import { proveExercise, proveLesson } from '../../support/lessons.ts'

proveExercise('15-web-page', { failsAt: ['panel/drawn', 'card/drawn'] })

proveLesson('15-web-page', {
  wrong: [
    {
      name: 'reads the setting without subscribing',
      edits: { 'buoy/client.js': ['settings.subscribe(onChange)', '() => {}'] },
      failsAt: 'panel/live',
      says: 'Subscribe',
    },
    {
      name: 'takes every call for finished',
      edits: { 'buoy/client.js': [/if \(!\('kind' in block.*/, ''] },
      failsAt: 'card/drawn',
      says: /client\.js:\d+: .*map/,
    },
  ],
})
