// Each trial mounts a sandbox of its own, so none needs bubblewrap or Landlock.
import { actInside } from '../../support/trials/inside.ts'
import type { Data } from '../../support/trials/plugin-desk.ts'
import { shellTrial as trial } from '../shell/boot.ts'

const source = 'packages/sandbox/sandbox-local/README.md'

export default [
  trial({
    id: 'sandbox/choice-of-backend',
    claim:
      'On Linux the sandbox is bubblewrap, else Landlock as far as the kernel goes. With neither, it refuses to run anything.',
    source,
    given: { last: 'unusable' },
    act: actInside(async ({ ctx, load, outcome }, { last }) => {
      const plugin: Data = await load('sandbox-local' as never)
      const chosen = []
      for (const [hasBwrap, landlock] of [
        [true, 'full'],
        [false, 'partial'],
        [false, last],
      ]) {
        const apart = ctx.isolate('sandbox')
        const fiber = await apart.plugin(plugin.default, {})
        const sandbox: Data = apart.get('sandbox')
        // No host has all three answers, so the probes are ours.
        const probes = { probeBwrap: () => hasBwrap, probeLandlock: () => landlock }
        Object.assign(sandbox.internals, { platform: 'linux', landlockLauncher: 'landlock', ...probes })
        const confine = async (mode: string): Promise<void> => {
          const { argv, enforcement, denialSignatures } = await sandbox.confine(['ls'], {
            mode,
            workspaceRoot: '/harbour',
          })
          chosen.push([argv.join(' ').replace(' --unshare-pid', ''), enforcement, ...denialSignatures].join('; '))
        }
        for (const mode of ['read-only', 'workspace-write']) {
          const result = await outcome(() => confine(mode))
          if (result !== 'ok') chosen.push(result)
        }
        await fiber.dispose()
      }
      return { chosen }
    }),
    expected: {
      chosen: [
        'bwrap --ro-bind / / --dev /dev --proc /proc --die-with-parent -- ls; full; read-only file system',
        'bwrap --ro-bind / / --dev /dev --proc /proc --die-with-parent --tmpfs /tmp --bind /harbour /harbour -- ls; full; read-only file system',
        'landlock --ro / --rw /dev/null -- ls; partial; permission denied',
        'landlock --ro / --rw /dev/null --rw /tmp --rw /harbour -- ls; partial; permission denied',
        'SANDBOX_UNAVAILABLE',
        'SANDBOX_UNAVAILABLE',
      ],
    },
    control: { why: 'Landlock works.', given: { last: 'full' }, mustFail: ['chosen'] },
  }),

  trial({
    id: 'sandbox/failure-or-denial',
    claim:
      "A runner that is missing or fails is told apart from a denial and from the command's own failure, in a job too.",
    source: 'packages/shell/bash-sandbox/README.md',
    given: { missing: '/no/such/runner' },
    act: actInside(async ({ ctx, load }, { missing, folder }) => {
      const plugins: Data[] = [await load('sandbox-local' as never), await load('bash-sandbox' as never)]
      const says = (words: string, code: number): string[] => [
        'bash',
        '-c',
        `echo "${words}" >&2; exit ${code}`,
        'runner',
      ]
      const runners = [
        [missing],
        says('RUNNER: Permission denied', 1),
        says('runner: a warning', 0),
        says('Read-only file system', 1),
        says('Permission denied', 1),
        says('No.', 1),
      ]
      const [results, jobs] = [[] as unknown[], [] as unknown[]]
      for (const runnerCommand of runners) {
        const apart = ctx.isolate('sandbox').isolate('shell').isolate('settings')
        const fibers = [
          await apart.plugin(plugins[0].default, { runnerCommand, runnerFailureSignatures: ['runner: '] }),
          await apart.plugin(plugins[1].default, {}),
        ]
        const shell: Data = apart.get('shell')
        const spec = shell.resolve({
          command: 'true',
          workdir: folder,
          sandboxPolicy: { mode: 'read-only', workspaceRoot: folder },
        })
        const job = await (shell.execute ?? shell.start).call(shell, spec)
        await job.done
        jobs.push(job.sandbox.runnerFailed ? `failed ${job.sandbox.denied}` : job.sandbox.denied)
        const result: Promise<Data> = shell.execute ? job.result() : shell.run(spec)
        results.push(
          await result.then(
            ({ sandbox }) => Object.values(sandbox).join(' '),
            ({ code }) => code,
          ),
        )
        for (const fiber of fibers.toReversed()) await fiber.dispose()
      }
      return { results, jobs }
    }),
    expected: {
      results: [
        'SANDBOX_UNAVAILABLE',
        'SANDBOX_UNAVAILABLE',
        ...[false, true, true, false].map((denied) => `read-only ${denied} full`),
      ],
      jobs: ['failed false', 'failed false', false, true, true, false],
    },
    control: { why: 'The runner is there.', given: { missing: 'true' }, mustFail: ['results', 'jobs'] },
  }),

  trial({
    id: 'sandbox/config-rules',
    claim:
      'A runner of your own loads only with one-line signs of its failure. With no mode configured, the policy is `read-only`.',
    source,
    given: { policy: {} },
    act: actInside(async ({ ctx, load, outcome, agent: { session } }, { policy, folder }) => {
      const plugins: Data[] = [await load('sandbox-local' as never), await load('sandbox-policy' as never)]
      const apart = ctx.isolate('sandbox').isolate('sandboxPolicy').isolate('systemPrompt')
      const loads = []
      for (const config of [
        ...[['no'], [], [' '], ['a\nb']].map((runnerFailureSignatures) => ({
          runnerCommand: ['true'],
          runnerFailureSignatures,
        })),
        { runnerFailureSignatures: ['no'] },
        { probeTimeoutMs: 0 },
      ]) {
        const fiber = apart.plugin(plugins[0].default, config)
        loads.push(await outcome(() => fiber, /runnerFailureSignatures|probeTimeoutMs/))
        await fiber.dispose()
      }
      const fiber = await apart.plugin(plugins[1].default, { workspaceRoot: '/harbour', ...policy })
      const service: Data = apart.get('sandboxPolicy')
      const { mode, workspaceRoot, sessionId } = service.resolve({ session, mode: 'workspace-write' })
      const standing = service.resolve()
      await fiber.dispose()
      return { loads, standing, asked: [mode, workspaceRoot === folder, sessionId === session.id] }
    }),
    expected: {
      loads: ['ok', ...Array(4).fill('runnerFailureSignatures'), 'probeTimeoutMs'],
      standing: { mode: 'read-only', workspaceRoot: '/harbour' },
      asked: ['workspace-write', true, true],
    },
    control: { why: 'A mode is configured.', given: { policy: { mode: 'workspace-write' } }, mustFail: ['standing'] },
  }),
]
