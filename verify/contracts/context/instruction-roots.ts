import { rmSync } from 'node:fs'
import { historyText } from '../../support/core/sessions.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { promptTrial as trial } from './boot.ts'
import { changesIn, project, rulesIn } from './rules.ts'

const source = 'packages/context/agent-instructions/README.md'

export default [
  trial({
    id: 'context/global-instructions',
    claim: {
      '0.2':
        "The AGENTS.md of DSH's home, then that of the shared agents home, come before the project's. An edit to one is followed.",
      '0.1': "The AGENTS.md of DSH's home comes before the project's. An edit to it is followed.",
    },
    source,
    given: { edited: 'RULE edited' },
    async act(desk, { edited }) {
      const files = ['AGENTS.md', 'agents/AGENTS.md'].map((path, index) =>
        desk.dsh.home.write(path, `RULE ${['home', 'shared'][index]}`),
      )
      try {
        await desk.plugin(
          [],
          `ctx.effect(() => ((process.env.DSH_AGENTS_HOME = process.env.DSH_HOME + '/agents'), () => delete process.env.DSH_AGENTS_HOME))`,
        )
        await project(desk, { 'AGENTS.md': 'RULE project' })
        const first = rulesIn(await desk.turn())
        desk.dsh.home.write('AGENTS.md', edited)
        return { first, edited: changesIn(await desk.turn()) }
      } finally {
        for (const file of files) rmSync(file)
      }
    },
    expected: (line) => ({
      first: line.pick({ '0.2': ['home', 'shared', 'project'], '0.1': ['home', 'project'] }),
      edited: ['replace $DSH_HOME/AGENTS.md'],
    }),
    control: { why: 'The edit changes nothing.', given: { edited: 'RULE home' }, mustFail: ['edited'] },
  }),

  trial({
    id: 'context/instructions-replaced',
    claim:
      'A session that is reopened with other names for its instruction files is told that the new set replaces the old.',
    source,
    given: { name: 'RULES.md' },
    async act(desk, { name }) {
      await project(desk, { 'AGENTS.md': 'RULE old', 'RULES.md': 'RULE new' })
      await desk.turn()
      await desk.mount('agent-instructions', { instructionFileCandidates: [name] })
      await desk.reopen()
      const run = await desk.turn()
      return { changes: changesIn(run), told: historyText(run.requests[0])?.match(/replaces all earlier|RULE \w+/g) }
    },
    expected: { changes: ['remove AGENTS.md', 'set RULES.md'], told: ['RULE old', 'replaces all earlier', 'RULE new'] },
    control: { why: 'The name stays.', given: { name: 'AGENTS.md' }, mustFail: ['changes', 'told'] },
  }),

  trial({
    id: 'context/instructions-follow-folder',
    claim:
      'When a session moves into a subfolder, it gets a new set of instructions with those of that folder, and another when it leaves.',
    source,
    needs: ['working-directory'],
    given: { first: 'sub' },
    async act(desk, { first }) {
      await project(desk, { 'AGENTS.md': 'RULE root', 'sub/AGENTS.md': 'RULE sub' })
      await desk.turn()
      const changes = await inTurn([first, '.'], async (folder) => {
        const agent = `ctx.agents.get('${desk.sessionId}')`
        await desk.plugin(
          ['agents', 'workingDirectory'],
          `await ctx.workingDirectory.set(${agent}, ${JSON.stringify(desk.at(folder))})`,
        )
        return changesIn(await desk.turn())
      })
      return { changes }
    },
    expected: {
      changes: [
        ['set AGENTS.md', 'set sub/AGENTS.md'],
        ['remove sub/AGENTS.md', 'set AGENTS.md', 'set sub/AGENTS.md'],
      ],
    },
    control: { why: 'It does not move.', given: { first: '.' }, mustFail: ['changes'] },
  }),
]
