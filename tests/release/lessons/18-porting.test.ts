import { proveExercise, proveLesson } from '../../support/lessons.ts'

proveExercise('18-porting', { failsAt: ['port/loads', 'quota/limit'] })

proveLesson('18-porting', {
  wrong: [
    {
      name: 'keeps a variable that is gone',
      edits: { 'recap/index.js': ['you finish,', 'you finish in {{cwd}},'] },
      failsAt: 'port/section',
      says: 'unknown prompt variable',
    },
    {
      name: 'keeps the old config key',
      edits: { 'recap/cordis.patch.yml': ['personaPrefix', 'persona'] },
      failsAt: 'port/persona',
      says: 'in silence',
    },
    {
      name: 'keeps the old shape of a result',
      edits: { 'recap/index.js': ['= data.message', '= data.message.content[0]'] },
      failsAt: 'port/recap',
      says: 'have moved',
    },
    {
      name: 'takes a limit of 0 for none',
      edits: { 'quota.ts': ['limit === undefined', '!limit'] },
      failsAt: 'quota/others',
      says: '0 is a limit',
    },
    {
      name: 'counts calls that failed',
      edits: { 'quota.ts': [' && !data.message.isError', ''] },
      failsAt: 'quota/failures',
      says: 'Only its result',
    },
  ],
})
