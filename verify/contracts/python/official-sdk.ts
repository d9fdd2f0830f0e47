// Written from the source of the SDK that goes with DSH 0.2, and not run against it.
import { chmodSync } from 'node:fs'
import type { Dsh } from '../../../kit/testing/dsh.ts'
import type { Line } from '../../../kit/harness/lines/line.ts'
import { commandLine } from '../../../kit/process/command.ts'
import { defaultTimeoutMs } from '../../../kit/process/deadline.ts'
import { defineContract } from '../../contract.ts'
import type { JsonObject } from '../../support/automation/json-lines.ts'
import { runPython } from './program.ts'

const source = 'python/sdk/src/deepseek_harness/api.py'

const PROGRAM = `
import json, sys
from deepseek_harness import DeepSeekHarness

try:
    with DeepSeekHarness(**json.load(sys.stdin.buffer)) as harness:
        result = harness.run("Say hi.")
    seen = {name: getattr(result, name) for name in ("session_id", "final_response", "finish_reason")}
except ValueError as error:
    seen = {"refusal": str(error)}
json.dump(seen, sys.stdout)
`

/** One `run()` on the runtime under test, with no DSH_HOME in the environment. The launcher notes its own folder. */
function runOfficial(dsh: Dsh, line: Line, options: object): Promise<JsonObject> {
  const { command, args, env } = dsh.command('sdk')
  const { DSH_HOME: _home, ...homeless } = env
  const note = commandLine([dsh.workspace.at('process-folder.txt')])
  const dshBin = dsh.workspace.write(
    'dsh',
    `#!/bin/sh\npwd -P > ${note}\nexec ${commandLine([command, ...args.slice(0, args.indexOf('--profile'))])} "$@"\n`,
  )
  chmodSync(dshBin, 0o755)
  const seconds = defaultTimeoutMs() / 1000
  const launch = {
    dsh_bin: dshBin,
    profile: args[args.indexOf('--profile') + 1],
    patches: args.filter((_arg, index) => args[index - 1] === '--patch'),
    initialize_timeout_seconds: seconds,
    shutdown_timeout_seconds: seconds,
  }
  return runPython(dsh, PROGRAM, { ...launch, ...line.adapters.messages.selection, ...options }, homeless)
}

export default [
  defineContract({
    id: 'python/official-explicit-home',
    claim: 'The official SDK refuses to start with no home, and stores its session in the `dsh_home` that it is given.',
    source: 'python/sdk/src/deepseek_harness/client.py',
    needs: ['python-sdk', 'json-rpc'],
    setup: { model: ['Hi.'] },
    given: { firstHasHome: false },
    async run({ dsh, line, given, check }) {
      const home = { dsh_home: dsh.home.path }
      const homeless = await runOfficial(dsh, line, given.firstHasHome ? home : {})
      const housed = await runOfficial(dsh, line, home)
      const stored = dsh.sessions().map(({ header }) => header.id)
      check('refusal').includes(homeless.refusal, 'dsh_home')
      check('result').equal([housed.final_response, housed.finish_reason], ['Hi.', 'completed'])
      check('stored').equal(stored, [housed.session_id], "the result's session alone")
    },
    control: { why: 'Both runs are given the home.', given: { firstHasHome: true }, mustFail: ['refusal', 'stored'] },
  }),

  defineContract({
    id: 'python/official-folders',
    claim: "In the official SDK, `cwd` is the session's folder and `runtime_cwd` is the process's.",
    source,
    needs: ['python-sdk', 'json-rpc'],
    setup: { model: ['Hi.'], files: { 'project/notes.txt': '', 'runtime/notes.txt': '' } },
    given: { cwd: 'project', runtime_cwd: 'runtime' },
    async run({ dsh, line, given, check }) {
      const { workspace } = dsh
      await runOfficial(dsh, line, { dsh_home: dsh.home.path, ...given })
      check('session').equal(dsh.sessions()[0]?.header.cwd, workspace.at('project'), 'the folder given as `cwd`')
      check('process').equal(
        workspace.read('process-folder.txt')?.trim(),
        workspace.at('runtime'),
        'the folder given as `runtime_cwd`',
      )
    },
    control: {
      why: 'The two are swapped.',
      given: { cwd: 'runtime', runtime_cwd: 'project' },
      mustFail: ['session', 'process'],
    },
  }),
]
