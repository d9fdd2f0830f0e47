import { expect, test } from 'vitest'
import { readLock, WHEEL_LOCK } from '../../../kit/runtimes/locks.ts'
import { indexSettings } from '../../../kit/runtimes/pypi/settings.ts'
import { asSemver, parseWheelName, runsOn } from '../../../kit/runtimes/pypi/wheel-name.ts'
import { scratch } from '../../support/cli.ts'

const MACHINES = ['linux-x64', 'linux-arm64', 'darwin-x64', 'darwin-arm64', 'win32-x64']

test.for(MACHINES)('the locks have one wheel of each kind for %s', (machine) => {
  const [platform, arch] = machine.split('-')
  const usable = (wheels) =>
    Object.keys(wheels)
      .map(parseWheelName)
      .filter((wheel) => runsOn(wheel, { platform, arch }))
  for (const { version, wheels } of [WHEEL_LOCK.runtime, WHEEL_LOCK.lender])
    expect(usable(wheels).map((wheel) => asSemver(wheel.version))).toEqual([version])
  for (const wheels of Object.values(readLock('python-lock.json'))) {
    for (const abi of ['cp310', 'cp311', 'cp312', 'cp313', 'cp314', 'cp315'])
      expect(usable(wheels).filter((wheel) => ['none', abi].includes(wheel.abi))).toHaveLength(1)
  }
})

test("a version has npm's spelling", () => {
  const versions = ['0.2.1rc2', '0.1.2a3', '1.0.0b10', '1.0.0', 'v0.2.1-rc.2']
  expect(versions.map(asSemver)).toEqual(['0.2.1-rc.2', '0.1.2-alpha.3', '1.0.0-beta.10', '1.0.0', '0.2.1-rc.2'])
})

test("pip's settings are read as people save them, and the environment's win", () => {
  const lines = [
    '\uFEFF[global]',
    '# index-url = https://old.test',
    'index-url = https://global.test',
    'extra_index_url =',
    '    https://one.test/a;b#c',
    '    https://two.test/?key=value',
    'timeout: 7',
    '[install]',
    '  index-url=https://install.test',
    '[download]',
    'index-url = https://download.test',
  ]
  using folder = scratch({ 'pip.conf': lines.join('\r\n') })
  const env = { PIP_CONFIG_FILE: folder.at('pip.conf') }
  expect(indexSettings(env)).toMatchObject({
    indexes: ['https://install.test', 'https://one.test/a;b#c', 'https://two.test/?key=value'],
    timeoutMs: 7000,
  })
  expect(indexSettings({ ...env, PIP_INDEX_URL: 'https://env.test' }).indexes[0]).toBe('https://env.test')
  expect(indexSettings({ ...env, PIP_NO_INDEX: '1' }).indexes).toEqual([])
})
