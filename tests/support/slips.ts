import { beforeAll, describe, expect, test } from 'vitest'
import { copyOfRuntime } from './broken-runtime.ts'
import { dshKit } from './cli.ts'

/**
 * `slips` has a list for each version: [contract, the check that must fail, package, code, what replaces it].
 * The package is a folder below @deepseek-ai/, whose lib/index.js is changed, or else a file there.
 * Each slip must leave DSH booting. A runtime gets all of its slips at once, so no two may touch the same check.
 */
export function testSlips(slips) {
  describe.for(Object.entries(slips))('slips in the code of DSH %s', ([version, planted]) => {
    let run, results

    beforeAll(async () => {
      using copy = await copyOfRuntime(version)
      for (const [, , name, from, to] of planted)
        copy.edit({ file: /\.(?:js|yml)$/.test(name) ? name : `${name}/lib/index.js`, from, to })
      const ids = planted.map(([id]) => id)
      run = await dshKit(['verify', ...ids, 'tools/render', '--dsh', copy.path, '--json', '-'], { timeout: 600_000 })
      results = new Map(JSON.parse(run.stdout || '{"results":[]}').results.map((result) => [result.id, result]))
    })

    test('the run fails, and a contract that no slip touches still passes', () => {
      expect(run.exitCode, run.stderr).toBe(1)
      expect(results.get('tools/render').status).toBe('pass')
    })

    test.for(planted)('%s fails its check %s', ([id, name]) => {
      const { error, evidence } = results.get(id)
      expect(error).toBeUndefined()
      expect(evidence.filter(({ ok }) => !ok).map((check) => check.name)).toContain(name)
    })
  })
}
