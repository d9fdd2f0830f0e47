import { proveExercise, proveLesson } from '../../support/lessons.ts'

const LOOK_UP = 'ctx.glossary.lookUp(term)'

proveExercise('03-services', { failsAt: ['provider/provided', 'consumer/waits', 'pending/starts', 'reload/on'] })

proveLesson('03-services', {
  wrong: [
    {
      name: 'keeps the terms in a #private field',
      edits: {
        'glossary.ts': [
          ['private readonly terms', '#terms'],
          [/this\.terms/g, 'this.#terms'],
        ],
      },
      failsAt: 'provider/provided',
      says: 'Cannot read private member',
    },
    {
      name: 'looks terms up in a plain object',
      edits: { 'glossary.ts': ['this.terms.get(term)', 'Object.fromEntries(this.terms)[term]'] },
      failsAt: 'provider/unknown',
      says: 'Use a Map',
    },
    {
      name: 'uses the service without inject',
      edits: { 'define.ts': [", 'glossary']", ']'] },
      failsAt: 'consumer/waits',
      says: '`inject`',
    },
    {
      name: 'only switches the usual glossary back on',
      edits: { 'team.patch.yml': [/[^]*/, '[]'] },
      failsAt: 'pending/team',
      says: "the team's terms",
    },
    {
      name: 'watches "."',
      edits: { 'reload.patch.yml': ['!!js process.cwd()', '.'] },
      failsAt: 'reload/watched',
      says: "profile's folder",
    },
    {
      name: 'keeps the service in a module variable',
      edits: {
        'define.ts': [
          ['export const name', 'let kept\nexport const name'],
          [LOOK_UP, '(kept ??= ctx.glossary).lookUp(term)'],
        ],
      },
      failsAt: 'reload/reloaded',
      says: 'outlives the provider',
    },
    {
      name: 'misspells a service',
      edits: { 'define.ts': ["'glossary']", "'glosary']"] },
      failsAt: 'consumer/waits',
      says: /left the row .* out[^]*glosary/,
    },
  ],
})
