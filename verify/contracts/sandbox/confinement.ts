import type { Run } from 'dsh-kit'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { historyText, logged } from '../../support/core/sessions.ts'
import { type Call, call, Desk, startDesks } from '../../support/trials/desk.ts'
import { INSIDE, inside } from '../../support/trials/inside.ts'
import { trialsOn } from '../../support/trials/trials.ts'
import { bash, collect, startJob } from '../shell/boot.ts'

const source = 'packages/sandbox/sandbox/README.md'
type Mode = 'read-only' | 'workspace-write' | 'danger-full-access'

export const confinedTrial = trialsOn({
  needs: ['sandbox'],
  setup: (line) => ({
    profile: 'bare',
    rows: [...line.core.rows.sandboxedTools, 'jobs', 'tool-jobs', 'commands'],
    patches: [INSIDE, insert(pluginRow('policy/answerer'))],
    permission: 'read-only',
  }),
  start: startDesks,
})

const write = (file_path: string, content: string): Call => call('write', { file_path, content })
const edit = (file_path: string, old_string: string, new_string: string): Call =>
  call('edit', { file_path, old_string, new_string })
const asking = ({ tool, input }: Call, sandbox_permissions?: Mode, justification?: string): Call =>
  call(tool, { ...input, sandbox_permissions, justification })
const decisions = (run: Run): unknown[] => logged(run, 'approval/decided', 'outcome')
const made = (desk: Desk, ...names: string[]): string[] => names.filter((name) => desk.read(name) !== undefined)

function switchTo(desk: Desk, mode: Mode): Promise<void> {
  return inside(desk, ({ agent }, chosen) => void agent.session.append('sandbox/mode', { mode: chosen }), mode)
}

export default [
  confinedTrial({
    id: 'sandbox/file-escalation',
    claim:
      '`write` and `edit` get a wider sandbox only with an approval, for which they give their reason, and for that one call.',
    source,
    given: { reason: 'say no' },
    async act(desk, { reason }) {
      desk.write({ old: 'a b c' })
      const run = await desk.turn(
        asking(write('rejected', 'x'), 'workspace-write', reason),
        asking(write('unanswered', 'x'), 'workspace-write', 'say nothing'),
        asking(write('approved', 'x'), 'workspace-write', 'say yes'),
        write('later', 'x'),
        asking(edit('old', 'a', 'x'), 'workspace-write', reason),
        asking(edit('old', 'b', 'x'), 'workspace-write', 'say yes'),
        edit('old', 'c', 'x'),
      )
      return {
        made: made(desk, 'rejected', 'unanswered', 'approved', 'later'),
        edited: desk.read('old'),
        asked: [
          logged(run, 'approval/asked', 'toolName').at(-1),
          /workspace-write: say yes/.test(String(logged(run, 'approval/asked', 'reason').at(-1))),
        ],
        denial: [run.calls[3]?.code, run.calls[3]?.result?.match(/under read-only|escalation available/g)],
      }
    },
    expected: {
      made: ['approved'],
      edited: 'a x c',
      asked: ['edit', true],
      denial: ['FS_SANDBOX_DENIED', ['under read-only', 'escalation available']],
    },
    control: { why: 'The user agrees.', given: { reason: 'say yes' }, mustFail: ['made', 'edited'] },
  }),

  confinedTrial({
    id: 'sandbox/escalation-is-exact',
    claim: 'An approval gives the mode that was asked for and no more: `workspace-write` still cannot write outside.',
    source,
    given: { mode: 'workspace-write' as Mode },
    async act(desk, { mode }) {
      const outside = desk.dsh.outsideFolder()
      const attempts = (name: string, wanted: Mode): Call[] =>
        [bash(`touch "${outside.at(`${name}-bash`)}"`), write(outside.at(`${name}-write`), 'x')].map((one) =>
          asking(one, wanted, 'say yes'),
        )
      await desk.turn(...attempts('narrow', mode), ...attempts('wide', 'danger-full-access'))
      return { made: ['narrow-bash', 'narrow-write', 'wide-bash', 'wide-write'].filter((name) => outside.has(name)) }
    },
    expected: { made: ['wide-bash', 'wide-write'] },
    control: { why: 'Both ask for full access.', given: { mode: 'danger-full-access' }, mustFail: ['made'] },
  }),

  confinedTrial({
    id: 'sandbox/escalation-refusals',
    claim:
      'A request for a wider sandbox with no reason, a reason with no request, or a request for a narrower one asks nobody and runs nothing.',
    source,
    given: { blank: ' ' },
    async act(desk, { blank }) {
      const flawed = [bash('touch a'), write('a', 'x')].flatMap((one) => [
        asking(one, 'danger-full-access'),
        asking(one, 'danger-full-access', blank),
        asking(one, undefined, 'say yes'),
      ])
      await switchTo(desk, 'workspace-write')
      const first = await desk.turn(...flawed)
      await switchTo(desk, 'danger-full-access')
      const second = await desk.turn(asking(bash('touch a'), 'workspace-write', 'say yes'))
      return { asked: [first, second].flatMap(decisions), made: made(desk, 'a') }
    },
    expected: { asked: [], made: [] },
    control: { why: 'A reason is given.', given: { blank: 'say yes' }, mustFail: ['asked', 'made'] },
  }),

  confinedTrial({
    id: 'sandbox/mode-is-per-session',
    claim: "A session's latest mode governs its next call and is told to its model. Another session keeps its own.",
    source: 'packages/sandbox/sandbox-policy/README.md',
    given: { last: 'read-only' as Mode },
    async act(desk, { last }) {
      const touch = async (one: Desk, name: string): Promise<string | undefined> => {
        const { requests } = await one.turn(bash(`touch ${name}-bash`), write(`${name}-write`, 'x'))
        return historyText(requests[0])
          ?.match(/(?<=file policy: )[\w-]+/g)
          ?.at(-1)
      }
      await switchTo(desk, 'workspace-write')
      const told = [await touch(desk, 'open'), await touch(desk.neighbour(), 'other')]
      await switchTo(desk, last)
      told.push(await touch(desk, 'shut'))
      return {
        told,
        made: made(desk, ...['open', 'other', 'shut'].flatMap((name) => [`${name}-bash`, `${name}-write`])),
      }
    },
    expected: { told: ['workspace-write', 'read-only', 'read-only'], made: ['open-bash', 'open-write'] },
    control: { why: 'The mode is not taken back.', given: { last: 'workspace-write' }, mustFail: ['told', 'made'] },
  }),

  confinedTrial({
    id: 'sandbox/root-is-per-session',
    claim:
      "Under `workspace-write` a command can write in its own session's folder and not in another's, whatever its `workdir`.",
    source: 'packages/sandbox/sandbox-policy/README.md',
    given: { mode: 'workspace-write' as Mode },
    async act({ dsh, warm }, { mode }) {
      const outside = dsh.outsideFolder()
      for (const name of ['own/keep', 'other/keep']) outside.write(name, '')
      await warm.command('/inside {"source":"() => {}"}', { sessionId: 'rooted', cwd: outside.at('own') })
      const desk = new Desk(dsh, warm, 'rooted', 'rooted')
      await switchTo(desk, mode)
      await desk.turn(bash('touch a'), bash('touch a', { workdir: outside.at('other') }))
      return { made: ['own/a', 'other/a'].filter((name) => outside.has(name)) }
    },
    expected: { made: ['own/a'] },
    control: { why: 'There is no sandbox.', given: { mode: 'danger-full-access' }, mustFail: ['made'] },
  }),

  confinedTrial({
    id: 'sandbox/denial-is-named',
    claim:
      'The model is told of a denial, in a job too, and how to ask for more. Other failures are not called one, and `/dev/null` is writable.',
    source: 'packages/shell/bash-sandbox/README.md',
    given: { mode: 'read-only' as Mode },
    async act(desk, { mode }) {
      await switchTo(desk, mode)
      const commands = ['touch a', 'touch a; true', 'echo no >&2; false', 'echo a > /dev/null']
      const told = await desk.told(...commands.map((command) => bash(command)))
      told.push(...(await desk.told(collect(await startJob(desk, 'touch job')))))
      return {
        marks: told.map((text) => text.match(/denied under \S+|escalation available|exit code: \d/g)?.toSorted() ?? []),
        made: made(desk, 'a', 'job'),
      }
    },
    expected: {
      marks: [
        ['denied under read-only', 'escalation available', 'exit code: 1'],
        [],
        ['exit code: 1'],
        [],
        ['denied under read-only', 'escalation available', 'exit code: 1'],
      ],
      made: [],
    },
    control: { why: 'The folder can be written.', given: { mode: 'workspace-write' }, mustFail: ['marks', 'made'] },
  }),
]
