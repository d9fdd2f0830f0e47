import { execa } from 'execa'
import { expect, test } from 'vitest'
import { ADD_ONS } from '../../../kit/runtimes/add-ons.ts'
import { findPython } from '../../../kit/process/python.ts'
import { pythonSdk } from '../../../kit/runtimes/python-sdk.ts'
import { resolveRuntime } from '../../../kit/runtimes/resolve.ts'

const runtime = await resolveRuntime('0.2.1-rc.2')

test('every add-on is there, one of another release is labelled, and its location names the same runtime', async () => {
  const added = ADD_ONS.filter((name) => !runtime.shipped.has(name)).map((name) => runtime.package(name).manifest)
  expect(added).toHaveLength(6)
  const ofOthers = added.filter(({ version }) => version !== runtime.version)
  expect(runtime.borrowed).toEqual(new Map(ofOthers.map(({ name, version }) => [name, version])))
  expect(await resolveRuntime(runtime.location)).toEqual(runtime)
})

test("the Python SDK is of the runtime's version, and its dsh_bin starts that runtime", async ({ skip }) => {
  skip(!(await findPython()), 'there is no Python 3.10 or later')
  const { python, dshBin } = await pythonSdk(runtime)
  const code = 'import deepseek_harness, importlib.metadata as m; print(m.version("deepseek-harness-sdk"))'
  expect((await execa(python, ['-c', code])).stdout).toBe('0.2.1rc2')
  expect((await execa(dshBin, ['--version'])).stdout).toBe('0.2.1-rc.2')
  expect(await pythonSdk(await resolveRuntime('0.1.0-rc.8'))).toBeUndefined()
})
