import { chmodSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs'
import { execa } from 'execa'
import { describe, expect, test } from 'vitest'
import { writeText } from '../../files/files.ts'
import { kitModule } from '../../files/kit-files.ts'
import { BIN, scratch } from '../support/cli.ts'
import { canMount, onSmallDisk } from '../support/small-disk.ts'

const isLinux = process.platform === 'linux'
const RESULTS = 'results.json'

/** Calls one of the writers with 100 kB, and prints the error. */
const writing = (module, call) => [
  process.execPath,
  '-e',
  `import(${JSON.stringify(kitModule(module))}).then((m) => m.${call}(process.argv[1], 'x'.repeat(1e5))).catch((e) => console.log(e.name, e.message))`,
]

test.skipIf(process.platform === 'win32')('a file keeps its mode, and a link stays a link', () => {
  using folder = scratch({ private: 'old' })
  chmodSync(folder.at('private'), 0o600)
  symlinkSync('private', folder.at('link'))
  symlinkSync('later', folder.at('dangling'))
  for (const name of ['link', 'dangling']) writeText(folder.at(name), 'new')
  expect(['private', 'later'].map((name) => readFileSync(folder.at(name), 'utf8'))).toEqual(['new', 'new'])
  expect([statSync(folder.at('private')).mode & 0o777, lstatSync(folder.at('link')).isSymbolicLink()]).toEqual([
    0o600,
    true,
  ])
})

test.skipIf(!isLinux).for([
  ['files/files', 'writeText'],
  ['files/write', 'appendWhole'],
])('under a file-size limit, %s %s leaves the file as it was', async ([module, call]) => {
  using folder = scratch({ kept: 'old' })
  const { stdout } = await execa('prlimit', ['--fsize=4096', ...writing(module, call), folder.at('kept')], {
    reject: false,
  })
  expect([stdout, readFileSync(folder.at('kept'), 'utf8'), readdirSync(folder.path)]).toEqual([
    expect.stringContaining('EFBIG'),
    'old',
    ['kept'],
  ])
})

test.skipIf(!canMount)('on a full device the file is left as it was, with nothing beside it', async () => {
  using folder = scratch()
  const script = 'cd "$DISK" && echo old > kept && "$@" kept; cat kept; ls -A'
  const { stdout } = await onSmallDisk(folder.path, '16k', script, writing('files/files', 'writeText'))
  expect(stdout).toMatch(/^EnvironmentError kept: cannot write the file: ENOSPC.*left as it was.*\nold\nkept$/)
})

describe.skipIf(!isLinux)('the command', () => {
  const inShell = (script, folder) =>
    execa('bash', ['-o', 'pipefail', '-c', script, process.execPath, BIN], {
      cwd: folder.path,
      env: { TMPDIR: folder.at('temp') },
      reject: false,
    })

  test('writes its reports and cleans up when its pipes are closed, and fails when a report is cut', async () => {
    using folder = scratch({
      'a.dsh.yaml': 'profile: bare\ntask: Hi.\nmodel: [Hi.]\nexpect: { final: Hi. }',
      'temp/.keep': '',
    })
    expect((await inShell(`"$0" "$1" test --json ${RESULTS} 2>&1 | true`, folder)).exitCode).toBe(0)
    expect(JSON.parse(readFileSync(folder.at(RESULTS), 'utf8')).results).toMatchObject([{ status: 'pass' }])
    expect(readdirSync(folder.at('temp'))).toEqual(['.keep'])

    folder.write('report.html', 'old')
    const limited = `prlimit --fsize=1000 "$0" "$1" report ${RESULTS} --html`
    const cuts = [
      `${limited} report.html`,
      `${limited} - > piped.html`,
      `"$0" "$1" report ${RESULTS} --html - > /dev/full`,
    ]
    for (const script of cuts) {
      expect(await inShell(script, folder)).toMatchObject({
        exitCode: 3,
        stderr: expect.stringMatching(/cannot write.*(EFBIG|ENOSPC)/),
      })
    }
    expect(readFileSync(folder.at('report.html'), 'utf8')).toBe('old')
  })
})
