import { proveExercise, proveLesson } from '../../support/lessons.ts'

proveExercise('02-tools', { failsAt: ['tool/text-required', 'config/default-unit'] })

proveLesson('02-tools', {
  wrong: [
    {
      name: 'splits on single spaces',
      edits: { 'word-count.ts': [String.raw`split(/\s+/).filter(Boolean)`, "split(' ')"] },
      failsAt: 'tool/words',
      says: 'white space',
    },
    {
      name: 'takes any text for a unit',
      edits: { 'word-count.ts': ['enum: UNITS, ', ''] },
      failsAt: 'tool/unit-checked',
      says: '`enum`',
    },
    {
      name: 'lets the default win over the call',
      edits: { 'word-count.ts': ['args.unit ?? config.defaultUnit', 'config.defaultUnit ?? args.unit'] },
      failsAt: 'config/call-wins',
      says: 'calls that name no unit',
    },
    {
      name: "patches the tool's name in place of the row's id",
      edits: { 'chars.patch.yml': ['id: word-count', 'id: word_count'] },
      failsAt: 'config/patched',
      says: 'unknown id',
    },
    {
      name: 'takes \\w+ for a word',
      edits: {
        'word-count.ts': [String.raw`text.split(/\s+/).filter(Boolean)`, String.raw`(text.match(/\w+/g) ?? [])`],
      },
      failsAt: 'tool/words',
      says: 'not white space',
    },
    {
      name: 'counts bytes',
      edits: { 'word-count.ts': ['[...text].length', 'Buffer.byteLength(text)'] },
      failsAt: 'tool/units',
      says: 'several bytes',
    },
    {
      name: 'drops blank lines',
      edits: { 'word-count.ts': [String.raw`split('\n')`, String.raw`split('\n').filter(Boolean)`] },
      failsAt: 'tool/units',
      says: 'a blank line',
    },
  ],
})
