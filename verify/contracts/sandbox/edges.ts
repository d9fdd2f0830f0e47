import { symlinkSync } from 'node:fs'
import { historyText, logged } from '../../support/core/sessions.ts'
import { call, Desk } from '../../support/trials/desk.ts'
import { actInside, inside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { write } from '../files/boot.ts'
import { bash, collect } from '../shell/boot.ts'
import { terminalTrial } from '../shell/persistent.ts'
import { confinedTrial as trial } from './confinement.ts'

const source = 'packages/sandbox/sandbox/README.md'

export default [
  trial({
    id: 'sandbox/escalation-question',
    claim:
      'The question for a wider sandbox names its tool and call. A job gets the mode only if it is allowed, and a cancelled question gives nothing.',
    source,
    given: { answer: 'cancelled' },
    async act(desk, { answer }) {
      await inside(
        desk,
        ({ agent }, given) =>
          void agent.ctx.on('approval/request', async ({ reason }, next) =>
            reason?.endsWith('leave') ? (given as never) : next(),
          ),
        answer,
      )
      const asking = (justification: string): object => ({ sandbox_permissions: 'workspace-write', justification })
      const run = await desk.turn(
        bash('touch allowed', { run_in_background: true, ...asking('say yes') }),
        bash('touch rejected', { run_in_background: true, ...asking('say no') }),
        bash('touch cancelled', asking('leave')),
        call('write', { file_path: 'written', content: '', ...asking('leave') }),
      )
      await desk.turn(collect(run.calls[0]?.result?.split(' ').at(-1) ?? ''))
      return {
        tools: logged(run, 'approval/asked', 'toolName'),
        calls: logged(run, 'approval/asked', 'callId').map((id) => run.calls.findIndex((one) => one.id === id)),
        errors: run.calls.map(({ error }) => error),
        made: ['allowed', 'rejected', 'cancelled', 'written'].filter((name) => desk.read(name) !== undefined),
      }
    },
    expected: {
      tools: ['bash', 'bash', 'bash', 'write'],
      calls: [0, 1, 2, 3],
      errors: [false, true, true, true],
      made: ['allowed'],
    },
    control: { why: 'The user agrees.', given: { answer: 'allowed-once' }, mustFail: ['errors', 'made'] },
  }),

  trial({
    id: 'sandbox/same-mode',
    claim: {
      '0.2': 'A call that asks for the mode that it already has runs, and nobody is asked.',
      '0.1': 'A call that asks for the mode that it already has is refused, and nobody is asked.',
    },
    source,
    given: { mode: 'workspace-write' },
    async act(desk, { mode }) {
      await inside(desk, ({ agent }) => void agent.session.append('sandbox/mode', { mode: 'workspace-write' }))
      const asking = { sandbox_permissions: mode, justification: 'say yes' }
      const run = await desk.turn(bash('true', asking), call('write', { file_path: 'a', content: '', ...asking }))
      return { errors: run.calls.map(({ error }) => error), asked: logged(run, 'approval/asked', 'toolName') }
    },
    expected: (line) => ({ errors: Array(2).fill(line.pick({ '0.2': false, '0.1': true })), asked: [] }),
    control: { why: 'It asks for more.', given: { mode: 'danger-full-access' }, mustFail: ['asked'] },
  }),

  trial({
    id: 'sandbox/edges-of-the-workspace',
    claim:
      'The model is told its workspace, and can write there and in `/tmp`, but not through a link to a missing file outside or in a folder that differs by case.',
    source: 'packages/fs/fs-sandbox/README.md',
    given: { mode: 'workspace-write' },
    async act({ dsh, warm }, { mode }) {
      const outside = dsh.outsideFolder()
      outside.write('app/keep', '')
      symlinkSync(outside.at('far'), outside.at('app/link'))
      await warm.command('/inside {"source":"() => {}"}', { sessionId: 'edged', cwd: outside.at('app') })
      const desk = new Desk(dsh, warm, 'edged', 'edged')
      await inside(
        desk,
        ({ agent }, chosen) => void agent.session.append('sandbox/mode', { mode: chosen as never }),
        mode,
      )
      const { requests, calls } = await desk.turn(
        write('link', 'x'),
        write('../APP/a', 'x'),
        bash('rm "$(mktemp /tmp/dsh-kit.XXXXXX)"'),
      )
      return {
        told: historyText(requests[0])?.includes(`workspace: ${JSON.stringify(outside.at('app'))}`),
        // Where names have no case, the two folders are one.
        escaped: [outside.has('far'), outside.has('APP/a') && !outside.has('app/a')],
        temporary: calls[2]?.result,
      }
    },
    expected: { told: true, escaped: [false, false], temporary: '(no output)' },
    control: { why: 'The session is read-only.', given: { mode: 'read-only' }, mustFail: ['told', 'temporary'] },
  }),

  trial({
    id: 'sandbox/terminal-is-confined',
    claim: "A persistent terminal runs in its session's sandbox.",
    source: 'packages/terminal/terminal-bash/README.md',
    needs: ['sandbox', 'persistent-shell'],
    given: { mode: 'read-only' },
    act: actInside(async ({ ctx, agent, load, files, soon }, { mode, folder }) => {
      agent.session.append('sandbox/mode', { mode: mode as never })
      const apart = ctx.isolate('terminals')
      const fibers = [
        await apart.plugin(Reflect.get(await load('terminal' as never), 'default'), {} as never),
        await apart.plugin(await load('terminal-bash' as never), { disposeGraceMs: 200 } as never),
      ]
      const terminals: Data = apart.get('terminals')
      const { sessionId } = await terminals.spawn(agent, { type: 'shell', cwd: folder })
      await terminals.startSend(agent, sessionId, { text: 'touch a; exit $?', submit: true }).done
      await soon(() => terminals.list(agent)[0].status.kind === 'exited')
      const { exitCode } = terminals.list(agent)[0].status
      for (const fiber of fibers.toReversed()) await fiber.dispose()
      return { exitCode, made: files.existsSync(`${folder}/a`) }
    }),
    expected: { exitCode: 1, made: false },
    control: { why: 'The folder can be written.', given: { mode: 'workspace-write' }, mustFail: ['exitCode', 'made'] },
  }),

  terminalTrial({
    id: 'sandbox/terminal-needs-sandbox',
    claim: 'In a confined session on a profile with no sandbox, the persistent shell does not start.',
    source: 'packages/terminal/terminal-bash/README.md',
    given: { mode: 'read-only' },
    async act(desk, { mode }) {
      await inside(
        desk,
        ({ agent }, chosen) => void agent.session.append('sandbox/mode', { mode: chosen as never }),
        mode,
      )
      return { outcome: await desk.outcomes(call('bash', { command: 'touch a' })), made: desk.read('a') !== undefined }
    },
    expected: { outcome: ['error'], made: false },
    control: {
      why: 'The session has full access.',
      given: { mode: 'danger-full-access' },
      mustFail: ['outcome', 'made'],
    },
  }),
]
