// What the editor is told of DSH: it fits the course's code, and it is true of the running DSH.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { callTool, openDsh } from '../../../index.ts'
import { lessonIds } from '../../../kit/learn/catalogue.ts'
import { LESSONS } from '../../../kit/learn/edition.ts'
import { resolveRuntime } from '../../../kit/runtimes/resolve.ts'
import { CHECKOUT } from '../../support/cli.ts'
import { newCourse } from '../../support/lessons.ts'

test.for(['0.2', '0.1'])(
  'a %s course type-checks with its own tsconfig.json, as handed out and solved',
  async (edition) => {
    using course = await newCourse('course', edition)
    async function typeErrors() {
      const tsc = join(CHECKOUT, 'node_modules', '.bin', 'tsc')
      const { all } = await execa(tsc, ['-p', '.', '--noUncheckedIndexedAccess'], {
        cwd: course.root,
        reject: false,
        all: true,
      })
      // In a 0.1 course, each later lesson is a project of its own.
      return all.split('\n').filter((line) => /^\S/.test(line) && (edition === '0.2' || !/^1[4-9]-/.test(line)))
    }
    expect(await typeErrors()).toEqual([])
    for (const id of lessonIds()) course.solve(id)
    expect(await typeErrors()).toEqual([])
  },
)

const TYPES = readFileSync(join(LESSONS, 'dsh.d.ts'), 'utf8')
const MAP = readFileSync(join(LESSONS, 'plugin-api.md'), 'utf8')

const all = (text, pattern) => [...text.matchAll(pattern)].map((match) => match.slice(1))
const membersOf = (type) =>
  all(
    new RegExp(`export interface ${type} \\{\\n([^]*?)\\n {2}\\}`).exec(TYPES)[1],
    /^ {4}(?:readonly )?(\w+)/gm,
  ).flat()

const LOOKER = `import { defineTool } from '@deepseek-ai/dsh-tools'
export const inject = ['tools']
export function apply(ctx, { exported, paths, events }) {
  const heard = new Set()
  ctx.on('internal/dispatch', (_mode, name) => void heard.add(name), { global: true })
  const output = { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] }
  ctx.tools.register(defineTool({ name: 'look', description: 'Look.', parameters: {}, output, async execute(_args, { agent }) {
    const absent = events.filter((name) => !heard.has(name))
    for (const [module, name] of exported) if (!(name in await import(module))) absent.push(module + ' ' + name)
    for (const path of paths) {
      const [root, ...keys] = path.split('.')
      const start = { agent, session: agent.session, ctx }[root]
      const step = (holder, key) => (holder === ctx && ctx.get(key)) || holder?.[key]
      if (keys.reduce(step, start) === undefined) absent.push(path)
    }
    return JSON.stringify(absent)
  } }))
}`

test('each export, service, method and event of dsh.d.ts and plugin-api.md exists in the running DSH', async () => {
  const runtime = await resolveRuntime('0.2.1-rc.2')
  // A plugin finds only DSH's own packages by name.
  const asImport = (name) => (name.startsWith('@deepseek-ai/') ? name : runtime.resolve(name))
  const exported = TYPES.split(/^declare module /m).flatMap((block) =>
    all(block, /^ {2}export (?:function|class) (\w+)/gm).map(([name]) => [asImport(/^'(.*?)'/.exec(block)[1]), name]),
  )
  const services = all(TYPES, /interface Context \{\n {6}(\w+): (\w+)\n/g)
  const holders = [
    ['ctx', 'Context'],
    ['ctx.logger', 'Logger'],
    ['agent', 'Agent'],
    ['session', 'Session'],
  ]
  const paths = [
    ...[...holders, ...services.map(([name, type]) => [`ctx.${name}`, type])].flatMap(([path, type]) =>
      membersOf(type).map((member) => `${path}.${member}`),
    ),
    ...all(MAP, /`((?:ctx|agent|session)(?:\.\w+)+)/g).flat(),
    'ctx.subagents.startContinuable',
  ]
  const events = [...all(TYPES, /^ {6}'([\w/-]+)'\(/gm), ...all(MAP, /^\| `([\w-]+\/[\w-]+)` \|/gm)].flat()
  expect([exported.length > 8, paths.length > 70, events.length > 15]).toEqual([true, true, true])

  await using dsh = await openDsh({
    dsh: '0.2.1-rc.2',
    profile: 'web',
    timeoutMs: 120_000,
    patches: [[{ insert: [{ id: 'webhook', name: '@deepseek-ai/dsh-webhook' }] }]],
    model: ({ user, results, messages }) => {
      if (user === 'Delegate.' && messages.every(({ role }) => role !== 'assistant'))
        return callTool('subagent', { description: 'Help', prompt: 'Help.' })
      return user === 'Look.' && results.length === 0 ? callTool('look') : 'Done.'
    },
  })
  const use = dsh.workspace.write('looker.mjs', LOOKER)
  const warm = await dsh.warm({ plugins: [{ use, config: { exported, paths, events } }] })
  await warm.run('Delegate.')
  // The one that was added above, a call of 0.1's, shows that the look can fail.
  expect((await warm.run('Look.')).calls[0].result).toBe('["ctx.subagents.startContinuable"]')
})
