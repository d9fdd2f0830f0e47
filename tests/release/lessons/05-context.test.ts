import { proveExercise, proveLesson } from '../../support/lessons.ts'

proveExercise('05-context', { failsAt: ['section/text', 'instructions/rule', 'skill/listed'] })

proveLesson('05-context', {
  wrong: [
    {
      name: 'pastes the team into the template',
      edits: { 'house-style.ts': ["'You work for {{team}} and", "'You work for ' + config.team + ' and"] },
      failsAt: 'section/braces',
      says: 'variable of your own',
    },
    {
      name: 'leaves the description out',
      edits: { '.dsh/skills/release/SKILL.md': ['description:', 'summary:'] },
      failsAt: 'skill/listed',
      says: 'in silence',
    },
    {
      name: 'puts its section before the persona',
      edits: { 'house-style.ts': ['order: 50', 'order: -1'] },
      failsAt: 'section/order',
      says: 'the persona has 0',
    },
  ],
})
