import { renameSync } from 'node:fs'
import { until } from 'dsh-kit'
import { codeOf } from '../../support/core/outcomes.ts'
import { historyText } from '../../support/core/sessions.ts'
import { actInside } from '../../support/trials/inside.ts'
import type { Data, PluginDesk } from '../../support/trials/plugin-desk.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { ofTokens, promptTrial } from '../context/boot.ts'
import { libraryTrial } from '../model/boot.ts'
import { catalogues, load, skill } from './boot.ts'

const source = 'packages/skill/skill/README.md'
const toolSource = 'packages/skill/tool-skill/README.md'

async function withSkills(desk: PluginDesk, skills: object[], config?: object): Promise<void> {
  await desk.mount('dsh-skill')
  await desk.mount('dsh-tool-skill', config)
  for (const fields of skills)
    await desk.ask('skills.register', { description: 'About', source: 'runtime', content: 'BODY', ...fields })
}

export default [
  libraryTrial({
    id: 'skills/provider-order',
    claim:
      "Of equal ranks the earlier provider's skill wins, and of two registered ones the first. A provider can call for a new list; when it leaves, its skills go and its signal fires.",
    source,
    given: { rank: 5 },
    act: actInside<Data, { rank: number }>(async ({ ctx, services, load: loadPackage, outcome }, { rank }) => {
      const registry = await ctx.plugin(((await loadPackage('skill' as never)) as Data).default)
      const { skills } = services as Data
      const invocation = { modelInvocable: true, userInvocable: true }
      const controls: Data[] = []
      const provide = (name: string, ownRank: number, descriptions: string[]): (() => unknown) =>
        skills.registerProvider((control: Data) => {
          controls.push(control)
          const fields = { name: 'b', invocation, source: name, provider: name, rank: ownRank }
          return { name, list: async () => descriptions.map((description) => ({ ...fields, description })), get() {} }
        })
      const lists: string[] = []
      const look = async (): Promise<unknown> =>
        lists.push((await skills.list({})).map(({ description }: Data) => description).join())
      let changes = 0
      const stop = (ctx as Data).on('skills/change', () => void changes++)
      try {
        const texts = ['first', 'second']
        const leave = provide('z', 5, texts)
        provide('y', rank, ['later'])
        const [, undoSecond] = ['kept', 'dropped'].map((description) =>
          skills.register({ name: 'a', description, source: 'own', content: '' }),
        )
        await undoSecond()
        await look()
        texts.shift()
        await look()
        changes = 0
        controls[0]?.invalidate()
        await look()
        await leave()
        controls[0]?.invalidate()
        await look()
        const told = [changes, controls.map(({ signal }) => signal.aborted)]
        const faults = [
          () => provide('runtime', 1, []),
          () => provide('y', 1, []),
          () => skills.register({ name: 'c', description: '' }),
          () => skills.register({ name: 'c', description: 'C', invocation: { modelInvocable: true } }),
          () => skills.list({ signal: AbortSignal.abort() }),
        ]
        return { lists, told, refused: await Promise.all(faults.map(async (fault) => (await outcome(fault)) !== 'ok')) }
      } finally {
        stop()
        await registry.dispose()
      }
    }),
    expected: {
      lists: ['kept,first', 'kept,first', 'kept,second', 'kept,later'],
      told: [2, [true, false]],
      refused: Array(5).fill(true),
    },
    control: { why: 'The later provider has a better rank.', given: { rank: 4 }, mustFail: ['lists'] },
  }),

  promptTrial({
    id: 'skills/checked-when-loaded',
    claim:
      'A skill is checked again as it is loaded: one that was closed to the model, renamed or spoilt since it was listed is an error, and its body is not sent.',
    source: toolSource,
    given: { modelInvocable: false },
    async act(desk, { modelInvocable }) {
      const changes = [
        {},
        { invocation: { modelInvocable, userInvocable: true } },
        { name: 'other' },
        { content: 1 },
        { description: '' },
        { source: 1 },
      ]
      await withSkills(desk, [])
      await desk.plugin(
        ['skills'],
        `const changes = ${JSON.stringify(changes)}
        const fields = { description: 'About', invocation: { modelInvocable: true, userInvocable: true }, source: 'own', provider: 'own', rank: 1 }
        ctx.skills.registerProvider(() => ({
          name: 'own',
          list: async () => changes.map((_, at) => ({ ...fields, name: 's' + at, locator: at })),
          get: async ({ name, locator }) => ({ ...fields, name, content: 'BODY', ...changes[locator] }),
        }))`,
      )
      const { calls } = await desk.turn(...changes.map((_change, at) => load(`s${at}`)))
      return { sent: calls.map(({ error, result }) => !error || Boolean(result?.includes('BODY'))) }
    },
    expected: { sent: [true, ...Array(5).fill(false)] },
    control: { why: 'The skill stays open.', given: { modelInvocable: true }, mustFail: ['sent'] },
  }),

  promptTrial({
    id: 'skills/resources-elsewhere',
    claim:
      'A loaded skill names where its resources are, be it an address, a description or only its provider, with any markup escaped.',
    source,
    given: { url: 'app://kit/<a>&<b>&c' },
    async act(desk, { url }) {
      const bases = [{ kind: 'url', url }, { kind: 'opaque', description: 'In <the> vault' }, undefined]
      await withSkills(
        desk,
        bases.map((resourceBase, at) => ({ name: `s${at}`, resourceBase, provider: 'keeper' })),
      )
      const told = await desk.told(...bases.map((_base, at) => load(`s${at}`)))
      return { named: told.map((text) => /<skill_resources>\n.*?(app:.*|In .*|keeper)/.exec(text)?.[1]) }
    },
    expected: { named: ['app://kit/&lt;a&gt;&amp;&lt;b&gt;&amp;c', 'In &lt;the&gt; vault', 'keeper'] },
    control: { why: 'The address is another.', given: { url: 'app://kit/' }, mustFail: ['named'] },
  }),

  promptTrial({
    id: 'skills/list-outlives-compaction',
    claim:
      'A list of skills that a compaction took out of the history is sent again, as a replacement. With no skills, none was ever sent.',
    source: toolSource,
    given: { command: '/compact' },
    async act(desk, { command }) {
      await withSkills(desk, [])
      await desk.mount('compaction-basic')
      await desk.mount('command-compact')
      const runs = [await desk.turn()]
      await desk.ask('skills.register', { name: 'a', description: 'About', source: 'runtime', content: '' })
      runs.push(await desk.run(ofTokens(2000)))
      await desk.turn()
      await desk.command(command)
      runs.push(await desk.turn())
      return {
        sent: runs.map((run) => catalogues(run)),
        replaces: runs.map(({ requests }) => historyText(requests[0])?.includes('replaces every earlier')),
      }
    },
    expected: { sent: [[], [['a: About']], [['a: About']]], replaces: [false, false, true] },
    control: { why: 'Nothing is compacted.', given: { command: '/compact not' }, mustFail: ['sent', 'replaces'] },
  }),

  promptTrial({
    id: 'skills/named-by-users-only',
    claim:
      "`/name` loads a skill only from the user's own words, not from a plugin's message, and not a skill that is closed to the user.",
    source: toolSource,
    given: { userInvocable: false },
    async act(desk, { userInvocable }) {
      await withSkills(desk, [
        { name: 'open' },
        { name: 'closed', invocation: { modelInvocable: true, userInvocable } },
      ])
      const messages = [
        { text: '/open', from: { kind: 'kit', plugin: 'kit' } },
        { text: '/closed', from: { kind: 'user' } },
        { text: '/open', from: { kind: 'user' } },
      ]
      return {
        loaded: await inTurn(messages, async ({ text, from }) =>
          historyText(await desk.send([{ type: 'text', text }], from))?.includes('BODY'),
        ),
      }
    },
    expected: { loaded: [false, false, true] },
    control: { why: 'The skill is open to the user.', given: { userInvocable: true }, mustFail: ['loaded'] },
  }),

  promptTrial({
    id: 'skills/description-limit-set',
    claim:
      'A description that fits `catalogDescriptionMaxLength` is listed whole, and a longer one is cut to it, dots included. A limit below 3 is refused.',
    source: toolSource,
    given: { limit: 6 },
    async act(desk, { limit }) {
      await withSkills(
        desk,
        [
          { name: 'a', description: '123456' },
          { name: 'b', description: '1234567' },
        ],
        { catalogDescriptionMaxLength: limit },
      )
      return {
        listed: catalogues(await desk.turn()),
        limits: await desk.accepts(
          'dsh-tool-skill',
          [3, 2, 3.5].map((length) => ({ catalogDescriptionMaxLength: length })),
        ),
        cache: await codeOf(desk.mount('dsh-skill', { collectCacheMaxEntries: 0 })),
      }
    },
    expected: { listed: [['a: 123456', 'b: 123...']], limits: [true, false, false], cache: 'error' },
    control: { why: 'The limit is higher.', given: { limit: 7 }, mustFail: ['listed'] },
  }),

  promptTrial({
    id: 'skills/folder-appears',
    claim:
      'Skills are noticed in a folder that did not exist when the session began, and when a folder of skills is taken away. A project beyond `watchMaxProjects` is read afresh.',
    source: 'packages/skill/skill-filesystem/README.md',
    given: { name: 'a' },
    async act(desk, { name }) {
      const other = desk.another('other')
      for (const project of [desk, other]) project.write({ '.git': '' })
      await desk.mount('dsh-skill')
      const roots = { dshHome: desk.at('none'), agentsHome: desk.at('none') }
      await desk.mount('dsh-skill-filesystem', {
        ...roots,
        watchStabilityThresholdMs: 10,
        watchPollIntervalMs: 10,
        watchMaxProjects: 1,
      })
      const listed = async ({ path: cwd } = desk): Promise<string> =>
        (await desk.ask('skills.list', { cwd })).map((each: Data) => each.name).join()
      const lists = [await listed()]
      const changes = [
        () => (desk.write({ 'draft/skills/one/SKILL.md': skill(name) }), renameSync(desk.at('draft'), desk.at('.dsh'))),
        () => renameSync(desk.at('.dsh/skills/one'), desk.at('removed')),
      ]
      for (const change of changes) {
        change()
        await until('a new list', async () => (await listed()) !== lists.at(-1), 20_000).catch(() => {})
        lists.push(await listed())
      }
      await listed(other)
      desk.write({ '.dsh/skills/b.md': skill('b') })
      return { lists: [...lists, await listed()] }
    },
    expected: { lists: ['', 'a', '', 'b'] },
    control: { why: 'The skill is another.', given: { name: 'c' }, mustFail: ['lists'] },
  }),
]
