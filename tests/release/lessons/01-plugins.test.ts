import { proveExercise, proveLesson } from '../../support/lessons.ts'

proveExercise('01-plugins', { failsAt: ['mount/mounted', 'clean-up/ticks', 'bundle/declared'] })

proveLesson('01-plugins', {
  wrong: [
    {
      name: 'leaves out insert',
      edits: { 'cordis.patch.yml': [/[^]*/, '- id: stopwatch\n  name: ./stopwatch/index.js\n'] },
      failsAt: 'mount/mounted',
      says: 'under `insert`',
    },
    {
      name: 'prints on stdout',
      edits: { 'stopwatch/index.js': ['console.error', 'console.log'] },
      failsAt: 'mount/mounted',
      says: 'console.error',
    },
    {
      name: 'unrefs the timer in place of clearing it',
      edits: { 'stopwatch/index.js': ['clearInterval(timer)', 'timer.unref()'] },
      failsAt: 'clean-up/silent',
      says: 'clearInterval',
    },
    {
      name: 'cleans up in the effect itself',
      edits: { 'stopwatch/index.js': ['return () => {', '{'] },
      failsAt: 'clean-up/ticks',
      says: 'runs at once',
    },
    {
      name: 'leaves the patch out of the package',
      edits: { 'stopwatch/package.json': [/,\s+"bundle.patch.yml"/, ''] },
      failsAt: 'bundle/packed',
      says: '"files"',
    },
    {
      name: 'names the row by a relative path',
      edits: { 'stopwatch/bundle.patch.yml': ['name: dsh-stopwatch', 'name: ./index.js'] },
      failsAt: 'bundle/runs',
      says: "whose name is the package's",
    },
    {
      name: "silences an unref'd timer with a flag",
      edits: {
        'stopwatch/index.js': [
          [
            /const timer = .*/,
            "let isOver = false\nsetInterval(() => isOver || say('still running'), config.everyMs).unref()",
          ],
          ['clearInterval(timer)', 'isOver = true'],
        ],
      },
      failsAt: 'clean-up/silent',
      says: 'only keeps quiet',
    },
    {
      name: 'gives the row of the bundle another id',
      edits: { 'stopwatch/bundle.patch.yml': ['id: stopwatch', 'id: clock'] },
      failsAt: 'bundle/runs',
      says: 'the id "stopwatch"',
    },
    {
      name: 'throws at the end of apply, which DSH only warns of',
      edits: { 'stopwatch/index.js': [/\}\n$/, 'nothing.here()\n}\n'] },
      failsAt: 'clean-up/ticks',
      says: /left the row "stopwatch" out[^]*index\.js:\d+.*nothing is not defined/,
    },
    {
      name: 'has no label of its own',
      edits: { 'stopwatch/index.js': [" ?? 'stopwatch'", ''] },
      failsAt: 'bundle/runs',
      says: 'With no label',
    },
  ],
})
