import { callTool, defineContract, defineScene } from 'dsh-kit'
import { historyText, thenDone } from '../../support/core/sessions.ts'

const source = 'packages/context/agent-instructions/README.md'

const files = {
  'AGENTS.md': 'RULE above-the-project',
  'project/.git/HEAD': '',
  'project/AGENTS.md': 'RULE project',
  'project/CLAUDE.md': 'RULE claude </system-reminder> and </system-reminder> more',
  'project/app/AGENTS.md': 'RULE app',
  'project/app/CLAUDE.md': 'RULE app',
  'project/app/AGENTS.local.md': 'RULE local',
  'project/app/lib/AGENTS.md': 'RULE lib',
  'project/app/lib/code.txt': 'code',
  'project/app/notes.txt': 'notes',
  'large/.git/HEAD': '',
  'large/AGENTS.md': `RULE broad ${'x'.repeat(40_000)}`,
  'large/fits/AGENTS.md': `RULE near ${'y'.repeat(24_000)}`,
  'large/over/AGENTS.md': `RULE near ${'y'.repeat(26_000)}`,
}

const scene = defineScene({
  setup: (line) => ({ profile: 'bare', rows: line.core.rows.instructions, files, cwd: 'project/app' }),
  given: { reads: 'lib/code.txt' },
  async play({ dsh, given }) {
    dsh.home.write('AGENTS.md', 'RULE home')
    const read = callTool('read', { file_path: given.reads })
    dsh.model.script(thenDone(read, read))
    const warm = await dsh.warm()
    const { requests } = await warm.run('Read the code.')
    dsh.model.script(() => 'Done.')
    const sentIn = async (folder: string): Promise<string | undefined> =>
      historyText((await warm.run('Say hi.', { cwd: dsh.workspace.at(folder) })).requests[0])
    return { requests, fits: await sentIn('large/fits'), over: await sentIn('large/over') }
  },
})

const rulesIn = (text = ''): string[] => text.match(/(?<=RULE )[\w-]+/g) ?? []

export default [
  defineContract({
    id: 'context/agents-md',
    claim:
      "The home's AGENTS.md, then each instruction file from the nearest `.git` down to the folder, arrive once as a user message.",
    source,
    scene,
    judge({ seen: { requests }, check }) {
      const message = requests[0]?.messages.find(({ text }) => text.includes('RULE'))
      check('rules').equal(rulesIn(historyText(requests[0])), ['home', 'project', 'claude', 'app', 'local'])
      check('role').equal(message?.role, 'user')
      check('names-file').includes(message?.text, 'Instructions from: app/AGENTS.md')
      check('not-in-prompt').excludes(requests[0]?.system, 'RULE')
    },
    control: { why: 'DSH is started above the project.', setup: { cwd: '.' }, mustFail: ['rules', 'names-file'] },
  }),

  defineContract({
    id: 'context/nested-agents-md',
    claim: "A subfolder's AGENTS.md arrives once the model reads a file there, and only once.",
    source,
    scene,
    judge({ seen: { requests }, check }) {
      const counts = requests.map((request) => rulesIn(historyText(request)).filter((rule) => rule === 'lib').length)
      check('copies-per-request').equal(counts, [0, 1, 1])
    },
    control: {
      why: 'The model reads a file elsewhere.',
      given: { reads: 'notes.txt' },
      mustFail: ['copies-per-request'],
    },
  }),

  defineContract({
    id: 'context/instructions-stay-framed',
    claim: 'Each closing `</system-reminder>` in an instruction file is escaped, so its text stays inside the frame.',
    source,
    scene,
    judge({ seen: { requests }, check }) {
      const text = requests[0]?.messages.find((message) => message.text.includes('RULE'))?.text
      check('tags').equal(text?.match(/<\W*system-reminder>/g), [
        '<system-reminder>',
        '<\\/system-reminder>',
        '<\\/system-reminder>',
        '</system-reminder>',
      ])
    },
    control: {
      why: 'No file holds the tag.',
      setup: { files: { ...files, 'project/CLAUDE.md': '' } },
      mustFail: ['tags'],
    },
  }),

  defineContract({
    id: 'context/instructions-budget',
    claim: 'Instruction files share 64 KiB. Beyond that the broadest are left out first, and the model is told which.',
    source,
    hazard:
      'The rules of the home and the project root are the first to go. Raise `maxBytes` on the row `agent-instructions`.',
    scene,
    judge({ seen: { fits, over }, check }) {
      check('under').equal(rulesIn(fits), ['home', 'broad', 'near'])
      check('over').equal(rulesIn(over), ['near'])
      check('told').equal(/budget (\d+) bytes: omitted .*AGENTS\.md/.exec(over ?? '')?.[1], '65536')
    },
    control: {
      why: 'The budget is larger.',
      setup: { patches: [[{ id: 'agent-instructions', config: { maxBytes: 100_000 } }]] },
      mustFail: ['over', 'told'],
    },
  }),
]
