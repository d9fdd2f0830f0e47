import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { dshKit, scratch } from '../../support/cli.ts'

const FILES = {
  'sign.ts': `export function apply(): void {
  const sign: number = 1
  if (sign < 0) {
    console.error('negative')
  }
}
`,
  'a.dsh.yaml': 'dsh: 0.2.1-rc.2\nprofile: bare\nplugins: [./sign.ts]\ntask: Go.\n',
}

test.concurrent("--coverage reports the plugin's lines alone, also as lcov", async () => {
  using folder = scratch(FILES)
  const run = await dshKit(['test', '--coverage'], { cwd: folder.path })
  expect(run.exitCode, run.all).toBe(0)
  expect(run.stdout).toMatch(/sign\.ts +\|.*\| +4-5/)
  const lcov = readFileSync(folder.at('coverage/lcov.info'), 'utf8')
  expect(lcov.match(/^SF:.*/gm)).toEqual(['SF:sign.ts'])
  expect(lcov).toContain('DA:2,1\nDA:3,1\nDA:4,0\n')
})

test.concurrent('--inspect stops in the plugin, and waits past the deadline', async () => {
  using folder = scratch(FILES)
  const running = dshKit(['test', '--inspect', '--timeout', '0.001'], { cwd: folder.path })
  let said = ''
  const url = await new Promise((resolve, reject) => {
    running.then(({ all }) => reject(new Error(all)))
    running.stderr.on('data', (chunk) => {
      const [found] = /ws:\S+(?=\n)/.exec((said += chunk)) ?? []
      if (found) resolve(found)
    })
  })
  const socket = new WebSocket(url)
  const send = (id, method) => socket.send(JSON.stringify({ id, method }))
  const scripts = new Map()
  const paused = new Promise((resolve) => {
    socket.onopen = () =>
      ['Debugger.enable', 'Runtime.runIfWaitingForDebugger'].forEach((method, id) => send(id, method))
    socket.onmessage = ({ data }) => {
      const { method, params } = JSON.parse(data)
      if (method === 'Debugger.scriptParsed') scripts.set(params.scriptId, params.url)
      if (method === 'Debugger.paused') resolve(params.callFrames[0].location)
    }
  })
  const { scriptId, lineNumber } = await paused
  expect([scripts.get(scriptId), lineNumber]).toEqual([expect.stringMatching(/\/sign\.ts$/), 0])
  send(2, 'Debugger.resume')
  const run = await running
  expect(run.exitCode, run.all).toBe(0)
})
