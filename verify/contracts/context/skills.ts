import { callTool, defineContract, defineScene } from 'dsh-kit'
import { historyText, thenDone, toldModel } from '../../support/core/sessions.ts'

const source = 'packages/skill/skill-filesystem/README.md'

function skill(name: string, from: string, more = ''): string {
  return `---\nname: ${name}\ndescription: ABOUT ${name} from ${from}\n${more}---\nBODY of ${name} from ${from}\n`
}

const files = {
  '.dsh/skills/greet/SKILL.md': skill('greet', 'project'),
  '.agents/skills/flat.md': skill('flat', 'agents'),
  '.dsh/skills/private/SKILL.md': skill('private', 'project', 'disable-model-invocation: true\n'),
  '.dsh/skills/wordy/SKILL.md': skill('wordy', 'y'.repeat(600)),
  '.dsh/skills/manual/SKILL.md': skill('manual', 'project', 'disable-model-invocation: true\n'),
  '.dsh/skills/auto/SKILL.md': skill('auto', 'project', 'user-invocable: false\n'),
  '.dsh/skills/bare/SKILL.md': 'BODY of bare, with no front matter\n',
}

const scene = defineScene({
  setup: (line) => ({ profile: 'bare', rows: line.core.rows.skills, files }),
  async play({ dsh }) {
    dsh.home.write('skills/greet/SKILL.md', skill('greet', 'home'))
    dsh.home.write('skills/tidy/SKILL.md', skill('tidy', 'home'))
    dsh.userHome.write('.agents/skills/shared/SKILL.md', skill('shared', 'user'))
    dsh.model.script(thenDone(...['greet', 'private', 'bare'].map((name) => callTool('skill', { name }))))
    const warm = await dsh.warm()
    const run = await warm.run('Use your skills.')
    dsh.model.script(['Done.'])
    const named = await warm.run('Use /manual and /auto now.')
    return { ending: await warm.close(), named, run, first: historyText(run.requests[0]), loaded: toldModel(run) }
  },
})

export default [
  defineContract({
    id: 'context/skill-catalog',
    claim:
      "The model is sent the description of each skill of the project and the user; of two with one name, the project's.",
    source,
    scene,
    judge({ seen: { first }, check }) {
      const listed = first?.match(/(?<=ABOUT )(?:flat|greet|shared|tidy) from \w+/g)
      check('listed').equal(listed, ['flat from agents', 'greet from project', 'shared from user', 'tidy from home'])
    },
    control: { why: 'The project has no skills.', setup: { files: {} }, mustFail: ['listed'] },
  }),

  defineContract({
    id: 'context/skill-body-on-demand',
    claim: "A skill's body reaches the model only when it calls the `skill` tool.",
    source: 'packages/skill/tool-skill/README.md',
    scene,
    judge({ seen: { run, first, loaded }, check }) {
      check('not-before').excludes(first && first + run.requests[0]?.system, 'BODY')
      check('loaded').includes(loaded[0], 'BODY of greet from project')
    },
    control: { why: 'The project has no such skill.', setup: { files: {} }, mustFail: ['loaded'] },
  }),

  defineContract({
    id: 'context/skill-closed-to-model',
    claim: 'A skill with `disable-model-invocation` is not listed to the model, and cannot be loaded by name.',
    source,
    scene,
    judge({ seen: { first, loaded }, check }) {
      check('not-listed').excludes(first, 'ABOUT private')
      check('refused').matches(loaded[1], /^Error: skill "private" is not available for model invocation/)
    },
    control: {
      why: 'The skill lacks that line.',
      setup: { files: { '.dsh/skills/private/SKILL.md': skill('private', 'project') } },
      mustFail: ['not-listed', 'refused'],
    },
  }),

  defineContract({
    id: 'context/bad-skill-skipped',
    claim: 'A SKILL.md with no front matter is skipped, and nothing is printed.',
    source,
    hazard: 'Give each skill a kebab-case `name` and a `description`, and test that the model is offered it.',
    scene,
    judge({ seen: { ending, loaded }, check }) {
      check('unknown').matches(loaded[2], /^Error: skill "bare" is unknown/)
      check('silent').equal([ending.exit, ending.stderr], [0, ''])
    },
    control: {
      why: 'The file has front matter.',
      setup: { files: { '.dsh/skills/bare/SKILL.md': skill('bare', 'project') } },
      mustFail: ['unknown'],
    },
  }),

  defineContract({
    id: 'context/skill-named-by-user',
    claim:
      "`/name` in a task puts that skill's body in the first request, even one closed to the model, unless `user-invocable` is false.",
    source: 'packages/skill/tool-skill/README.md',
    scene,
    judge({ seen: { named }, check }) {
      check('bodies').equal(historyText(named.requests[0])?.match(/(?<=BODY of )\w+/g), ['manual'])
    },
    control: {
      why: 'Both skills are open to the user.',
      setup: { files: { ...files, '.dsh/skills/auto/SKILL.md': skill('auto', 'project') } },
      mustFail: ['bodies'],
    },
  }),

  defineContract({
    id: 'context/skill-description-limit',
    claim: "A skill's description is cut to 500 characters in the list that the model gets.",
    source: 'packages/skill/tool-skill/README.md',
    scene,
    judge({ seen: { first }, check }) {
      check('length').equal(first?.match(/ABOUT wordy.*/)?.[0].length, 500)
    },
    control: {
      why: 'The description is short.',
      setup: { files: { '.dsh/skills/wordy/SKILL.md': skill('wordy', 'project') } },
      mustFail: ['length'],
    },
  }),
]
