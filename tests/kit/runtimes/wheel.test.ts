import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs'
import { createServer } from 'node:http'
import { connect } from 'node:net'
import { join } from 'node:path'
import { execa } from 'execa'
import { afterAll, describe, expect, test } from 'vitest'
import { runtimeAt } from '../../../kit/runtimes/locate.ts'
import { summarize, warningsAbout } from '../../../kit/runtimes/summary.ts'
import { BIN, dshKit, scratch } from '../../support/cli.ts'
import { dshFiles, startIndex, wheelName, wheelOf } from '../../support/package-index.ts'
import { canMount, onSmallDisk } from '../../support/small-disk.ts'

const VERSION = '9.1.0-beta.2'
const NAME = wheelName('9.1.0b2')
const NESTED = 'node_modules/@deepseek-ai/dsh/node_modules'
const inner = scratch({
  ...dshFiles(VERSION),
  [`${NESTED}/needs-it/package.json`]: { name: 'needs-it', peerDependencies: { hidden: '*' } },
  [`${NESTED}/has-it/package.json`]: { name: 'has-it' },
  [`${NESTED}/has-it/node_modules/hidden/package.json`]: { name: 'hidden' },
})
const WHEEL = wheelOf(inner)
afterAll(() => inner[Symbol.dispose]())

async function serving(options) {
  const index = await startIndex(options)
  index.wheels[NAME] = WHEEL
  return index
}
const install = (wanted, settings) => dshKit(['cache', 'install', wanted], settings)
const leftIn = (folder) => (existsSync(folder.at('cache/runtimes')) ? readdirSync(folder.at('cache/runtimes')) : [])

test('a release that npm lacks comes from its wheel, is mended, is open to other users, and then needs no index', async () => {
  using index = await serving()
  using folder = scratch()
  const run = await install(VERSION, index.settings(folder))
  expect(run.exitCode, run.all).toBe(0)
  expect(leftIn(folder)).toEqual([`pypi-${VERSION}`])
  expect(statSync(run.stdout).mode & 0o777).toBe(0o755)

  const runtime = await runtimeAt(run.stdout)
  const ripgrep = join(run.stdout, `node_modules/@vscode/ripgrep-${process.platform}-${process.arch}/bin/rg`)
  expect([runtime.version, readFileSync(ripgrep, 'utf8'), statSync(ripgrep).mode & 0o111]).toEqual([
    VERSION,
    'ripgrep',
    0o111,
  ])
  expect(runtime.package('hidden')).toBeDefined()
  expect(summarize(await runtimeAt(runtime.location)).notes).toEqual([
    expect.stringContaining('ripgrep'),
    expect.stringMatching(/hidden .*needs-it/),
  ])

  index.requests.length = 0
  expect([(await install('9.1.0b2', index.settings(folder))).stdout, index.requests]).toEqual([run.stdout, []])
})

describe.concurrent('exit 3 names the cause, and nothing is left', () => {
  const onFile = (answer) => (index) => {
    index.intercept = (request, response) => request.url.startsWith('/files/') && (answer(response), true)
  }
  const faults = {
    'a cut download': [
      onFile((response) =>
        response
          .writeHead(200, { 'content-length': WHEEL.length })
          .write(WHEEL.subarray(0, 99), () => response.destroy()),
      ),
      /the download was cut after|cannot download it: other side closed/,
    ],
    'an altered download': [
      onFile((response) => response.end(Buffer.concat([WHEEL, Buffer.from('!')]))),
      /cut or altered: its SHA-256/,
    ],
    'a server that goes silent': [
      onFile((response) => response.write('PK')),
      /was cut after.*Timeout/,
      { PIP_TIMEOUT: '2' },
    ],
    'an unreachable index': [(index) => index.close(), /cannot read the package index at http:.*ECONNREFUSED/],
    'a version that it lacks': [
      (index) => void (index.wheels = { [wheelName('9.0.0')]: WHEEL }),
      /no wheel of .*It has: 9\.0\.0\./,
    ],
    'a wheel that is no zip': [(index) => void (index.wheels[NAME] = Buffer.from('text')), /not a whole wheel/],
  }
  test.for(Object.keys(faults))('%s', async (name, { expect }) => {
    const [spoil, cause, env] = faults[name]
    using index = await serving()
    using folder = scratch()
    spoil(index)
    const run = await install(`pypi:${VERSION}`, index.settings(folder, env))
    expect([run.exitCode, run.stderr, leftIn(folder)]).toEqual([3, expect.stringMatching(cause), []])
  })

  test('a locked wheel whose hash is right by the index and wrong by the lock', async ({ expect }) => {
    using index = await startIndex()
    using folder = scratch()
    index.wheels[wheelName('0.2.1rc2')] = WHEEL
    const run = await install('0.2.1-rc.2', index.settings(folder))
    expect([run.exitCode, run.stderr, leftIn(folder)]).toEqual([3, expect.stringContaining('cut or altered'), []])
  })

  test.skipIf(!canMount)('a disk that fills up during the download', async ({ expect }) => {
    using index = await serving()
    using folder = scratch({ 'cache/.keep': '' })
    // Room is checked first, so the disk starts large and shrinks when the wheel is asked for.
    const script =
      '{ "$@" & read -r _; mount -o remount,size=$(df -k --output=used "$DISK" | tail -1 | tr -d " ")k "$DISK"; echo shrunk; wait $!; echo "exit $?"; ls -A "$DISK/runtimes"; }'
    const settings = index.settings(folder, { NODE_DISABLE_COMPILE_CACHE: '1' })
    const shell = onSmallDisk(
      folder.at('cache'),
      '1g',
      `echo x > "$DISK/x" && ${script}`,
      [process.execPath, BIN, 'cache', 'install', `pypi:${VERSION}`],
      settings,
    )
    onFile((response) => {
      shell.stdout.once('data', () => response.end(WHEEL))
      shell.stdin.end('\n')
    })(index)
    const { stdout, stderr } = await shell
    expect([stdout, stderr]).toEqual([
      'shrunk\nexit 3',
      expect.stringMatching(/cannot write to the cache .*ENOSPC.*Free some space/),
    ])
  })
})

test("pip's own file names the index, its login, the proxy and the certificate", async () => {
  using folder = scratch()
  const subject = ['-subj', '/CN=index', '-addext', 'subjectAltName=IP:127.0.0.1', '-days', '1', '-nodes']
  await execa({ cwd: folder.path })`openssl req -x509 -newkey rsa:2048 -keyout key.pem -out cert.pem ${subject}`
  const tls = { key: readFileSync(folder.at('key.pem')), cert: readFileSync(folder.at('cert.pem')) }
  using index = await serving({ tls, html: true })
  const { host, port } = new URL(index.url)
  index.intercept = ({ headers }, response) =>
    headers.authorization !== `Basic ${btoa('me:p#ss word')}` && response.writeHead(401).end()
  const tunnels = []
  await using proxy = createServer().listen(0, '127.0.0.1')
  proxy.on('connect', (request, socket) => {
    tunnels.push(request.url)
    socket.on('error', () => {}).write('HTTP/1.1 200 OK\r\n\r\n')
    socket.pipe(connect(Number(port), '127.0.0.1').on('error', () => {})).pipe(socket)
  })
  await once(proxy, 'listening')

  const config = `[global]\nindex-url = https://me:p%23ss%20word@${host}/simple\nproxy: 127.0.0.1:${proxy.address().port}\n`
  const settings = index.settings(folder, { PIP_INDEX_URL: '', PIP_CONFIG_FILE: folder.write('pip.conf', config) })
  const untrusted = await install('pypi:latest', settings)
  expect([untrusted.exitCode, untrusted.stderr]).toEqual([3, expect.stringContaining('self-signed certificate')])
  expect(untrusted.all).not.toContain('p%23ss')

  folder.write('pip.conf', `${config}cert = ${folder.at('cert.pem')}\n`)
  const run = await install('pypi:latest', settings)
  expect([run.exitCode, leftIn(folder)], run.all).toEqual([0, [`pypi-${VERSION}`]])
  expect(tunnels).toEqual(Array(index.requests.length + 1).fill(host))
})

test('an add-on that cannot be had is a warning, and is fetched once it can be', async () => {
  using lacking = scratch(dshFiles(VERSION, ['webhook']))
  using index = await startIndex()
  using folder = scratch({ 'my.whl': wheelOf(lacking) })
  const first = await install('my.whl', index.settings(folder))
  expect(first.exitCode, first.all).toBe(0)
  const without = await runtimeAt(first.stdout)
  expect(without.package('@deepseek-ai/dsh-webhook')).toBeUndefined()
  expect(warningsAbout(without)).toEqual([expect.stringMatching(/without dsh-webhook.*no locked wheel/)])

  index.publish({ name: 'signer', version: '1.0.0' })
  index.publish({ name: '@deepseek-ai/dsh-webhook', version: VERSION })
  index.publish({ name: '@deepseek-ai/dsh-webhook-github', version: VERSION, dependencies: { signer: '1' } })
  expect((await install('my.whl', index.settings(folder))).stdout).toBe(first.stdout)
  const whole = await runtimeAt(first.stdout)
  expect([warningsAbout(whole), whole.borrowed.size, whole.package('signer')?.manifest.version]).toEqual([
    [],
    0,
    '1.0.0',
  ])
  expect(whole.additions.at(-1)).toMatch(/own version: dsh-webhook and dsh-webhook-github/)
})

test.concurrent.for([
  ['cut.whl', WHEEL.subarray(0, 200), /cut\.whl: this is not a whole wheel/],
  ['deepseek_harness_runtime_bin-9.0.0-py3-none-win_ia64.whl', WHEEL, /is for another system/],
])('%s is bad input', async ([name, bytes, cause], { expect }) => {
  using index = await startIndex()
  using folder = scratch({ [name]: bytes })
  const run = await install(name, index.settings(folder))
  expect([run.exitCode, run.stderr, leftIn(folder)]).toEqual([2, expect.stringMatching(cause), []])
})
