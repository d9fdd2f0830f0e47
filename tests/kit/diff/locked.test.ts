import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { beforeAll, expect, test } from 'vitest'
import { runtimeDiff } from '../../../kit/diff/diff.ts'
import { Comparison } from '../../../kit/diff/surface/compare.ts'
import { resolveRuntime } from '../../../kit/runtimes/resolve.ts'
import { lockedComparison, NEW } from './surfaces.ts'

let comparison
beforeAll(async () => void (comparison = await lockedComparison()))

const lineOf = ({ section, path, what, breaks, replacements }) =>
  `${section} ${path.join('.').replace('@deepseek-ai/', '')} ${what}${breaks ? '!' : ''}${replacements ? ` → ${replacements}` : ''}`

test('finds by itself what is known to differ between the locked runtimes', () => {
  expect(comparison.changes.map(lineOf)).toEqual(
    expect.arrayContaining([
      'gate engines.dsh value!',
      'services subagents.start gone! → startActivation',
      'services subagents.startContinuable gone! → startActivation',
      'services settings.register gone!',
      'services shell.run gone! → execute',
      'services workingDirectory new',
      'objects Context.agent gone!',
      'objects Session.events gone! → eventAt,ownEvents,snapshotEvents',
      'types SubagentStartRequest.persona gone!',
      'types SubagentStartRequest.toolFilter gone!',
      'events hmr/config-update-failed gone!',
      'sessionEvents assistant/chunk gone!',
      'sessionEvents system/message new',
      'variables cwd gone!',
      'tools send_message.subagent_id gone! → agent_id',
      'tools subagent.run_in_background gone!',
      'rows session-title-llm.maxOutputTokens value',
      'configs dsh-system-prompt.persona gone! → personaPrefix,personaSuffix',
      'configs dsh-compaction-basic.headroomTokens new',
      'packages dsh-llm.CallId gone! → ToolCallId',
      'flags dsh.--dump-config-schema new',
      'flags dsh --profile headless.--session-id new',
      'methods session.create gone! → session/create',
      'methods commands/execute.submittedAttachments new!',
      'pageServices settingsScope gone!',
      'pageServices configForms new',
      'pageModules zod new',
      'slots plugins.bundle.config new',
    ]),
  )
})

test('sees each event that the newer runtime declares', async () => {
  const { folder } = (await resolveRuntime(NEW)).package('@deepseek-ai/dsh-tool-cordis')
  const { EVENT_API } = await import(pathToFileURL(join(folder, 'lib/types/api-catalog.js')).href)
  expect(EVENT_API.map(({ name }) => name).filter((name) => !comparison.to.sections.events[name])).toEqual([])
})

test('takes nothing for gone that the newer runtime only fails to declare', () => {
  const broken = comparison.changes.filter(({ breaks }) => breaks).map(({ path }) => path.join('.'))
  for (const kept of [
    'Agent.session',
    'Agent.followup',
    'Message.content',
    'ToolResultMessage.content',
    'Session.append',
    'subagents.registerProvider',
  ])
    expect(broken).not.toContain(kept)
})

test('a surface holds no path of this machine, and does not differ from itself', async () => {
  const { root } = await resolveRuntime(NEW)
  expect(JSON.stringify(comparison.to)).not.toContain(root)
  expect(JSON.stringify([comparison.from, comparison.to])).not.toMatch(/dsh-kit-|kit_surface/)
  expect(new Comparison(comparison.to, structuredClone(comparison.to)).changes).toEqual([])
})

test('the exports that are read from the code are those that an import gives', async () => {
  const runtime = await resolveRuntime(NEW)
  for (const name of ['cordis', 'dsh-llm', 'dsh-session', 'dsh-tools'].map((short) => `@deepseek-ai/${short}`)) {
    const read = Object.keys(comparison.to.sections.packages[name].parts)
    expect(read.toSorted()).toEqual(Object.keys(await runtime.import(name)).toSorted())
  }
})

test('what one side could not show is said, and is not taken for gone', () => {
  const blind = structuredClone(comparison.to)
  Object.assign(blind, { isWhole: false, profiles: ['headless'] })
  blind.sections.variables = undefined
  for (const [name, { profiles }] of Object.entries(blind.sections.tools))
    if (!profiles.includes('headless')) delete blind.sections.tools[name]
  expect(Object.keys(blind.sections.tools).length).toBeLessThan(Object.keys(comparison.to.sections.tools).length)
  const diff = runtimeDiff(new Comparison(comparison.to, blind), 'No contract was run.')
  expect(diff).toMatchObject({ changed: false, complete: false, surface: [] })
  expect(diff.unobserved.join()).toContain('not compared: prompt variables')
})
