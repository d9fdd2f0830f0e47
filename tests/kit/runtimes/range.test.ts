import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { rangeIn, unmet } from '../../../kit/runtimes/range.ts'
import { resolveRuntime } from '../../../kit/runtimes/resolve.ts'

const range = fc.constantFrom(
  '*',
  '',
  ' ',
  'latest',
  '^0.2.0',
  '^0.2.1',
  '^0.1.0-rc.8',
  '>=0.1.0-rc.8 <0.3',
  '0.1.x || 0.2.x',
  'workspace:^',
  'workspace:1',
  2,
)
const fields = (...names) =>
  fc.oneof({ weight: 9, arbitrary: fc.dictionary(fc.constantFrom(...names), range) }, fc.constantFrom(null, ['node']))
const manifests = fc.record(
  {
    engines: fields('node', 'dsh'),
    peerDependencies: fields('@deepseek-ai/dsh', '@deepseek-ai/dsh-tools', '@deepseek-ai/dshx', '@deepseek-ai/cordis'),
    dependencies: fields('@deepseek-ai/dsh'),
  },
  { requiredKeys: [] },
)

test("a range is read as DSH's own gate reads it", async () => {
  const { evaluatePluginCompatibility } = await (await resolveRuntime('0.2.1-rc.2')).import('@deepseek-ai/dsh-app-boot')
  function ofDsh(manifest, version) {
    try {
      return evaluatePluginCompatibility({ name: 'p', version: '1.0.0', ...manifest }, {}, version)?.requirements ?? {}
    } catch {
      return 'malformed'
    }
  }
  const versions = fc.constantFrom('0.1.0-rc.8', '0.2.1-rc.2', '0.2.1', '0.3.0-alpha.1')
  const property = fc.property(manifests, versions, (manifest, version) => {
    const ours = unmet(rangeIn(manifest), version)
    expect(JSON.stringify(ours).includes('wrong type') ? 'malformed' : ours).toEqual(ofDsh(manifest, version))
  })
  await fc.assert(property, { seed: 12, numRuns: 1000 })
})
