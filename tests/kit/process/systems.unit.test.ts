// What differs between systems, as far as any one system can try it.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, lstatSync, readFileSync, realpathSync } from 'node:fs'
import { delimiter, dirname } from 'node:path'
import { execa } from 'execa'
import { expect, test } from 'vitest'
import { kitModule } from '../../../files/kit-files.ts'
import { forwardingScript } from '../../../kit/process/command.ts'
import { link, writeCommand } from '../../../kit/process/links.ts'
import { systemEnvironment, withThisNode } from '../../../kit/process/system.ts'
import { scratch } from '../../support/cli.ts'

test('a command passes on its words, its variables and its own arguments as they are', async () => {
  using folder = scratch({
    'a b/print.js': 'console.log(JSON.stringify([process.env.WORD, ...process.argv.slice(2)]))',
  })
  const word = "it's 100% $HOME & more"
  const command = writeCommand(folder.at('bin/print'), [process.execPath, folder.at('a b/print.js'), word], {
    WORD: word,
  })
  expect(JSON.parse((await execa(command, ['one two'])).stdout)).toEqual([word, word, 'one two'])
})

test('on Windows a command is a .cmd, in which no percent sign is expanded', () => {
  expect(forwardingScript(['C:\\Program Files\\node.exe', '100%'], { A: '%PATH% & b' }, 'win32')).toEqual({
    extension: '.cmd',
    text: '@setlocal DisableDelayedExpansion\r\n@set "A=%%PATH%% & b"\r\n@"C:\\Program Files\\node.exe" "100%%" %*\r\n',
  })
})

test('on Windows a folder is linked by its whole path, and a file is copied', () => {
  using folder = scratch({ 'real/file': 'text' })
  link('../real', folder.at('links/folder'), 'win32')
  link('../real/file', folder.at('links/file'), 'win32')
  expect(realpathSync(folder.at('links/folder'))).toBe(folder.at('real'))
  expect([lstatSync(folder.at('links/file')).isFile(), readFileSync(folder.at('links/file'), 'utf8')]).toEqual([
    true,
    'text',
  ])
})

test("Windows's own names for the home, the temporary folder and the path are the ones that are set", () => {
  expect(systemEnvironment('C:\\h', 'C:\\t', 'win32')).toMatchObject({
    USERPROFILE: 'C:\\h',
    TEMP: 'C:\\t',
    TMP: 'C:\\t',
  })
  expect(withThisNode({ Path: 'tools' })).toEqual({ PATH: `${dirname(process.execPath)}${delimiter}tools` })
})

test('with no shell to wait for it, the reaper itself clears the root once its pipe closes', async () => {
  using root = scratch({ file: '' })
  const reaper = spawn(process.execPath, [kitModule('kit/process/reaper'), root.path])
  // More than a pipe holds, so the reaper is reading by the time that it has all gone.
  await new Promise((resolve) => reaper.stdin.write(Buffer.alloc(2 ** 22), resolve))
  expect(existsSync(root.path)).toBe(true)
  reaper.stdin.end()
  await once(reaper, 'exit')
  expect(existsSync(root.path)).toBe(false)
})
