import { join } from 'node:path'
import { callTool, say } from 'dsh-kit'
import { type DshFixtures, type DshMatchers, fixtures, matchers } from 'dsh-kit/vitest'
import { test as base, expect } from 'vitest'

declare module 'vitest' {
  interface Matchers extends DshMatchers {}
}

expect.extend(matchers)
const test = base.extend<DshFixtures>({
  ...fixtures,
  dshOptions: { dsh: '0.2.1-rc.2', plugins: [join(import.meta.dirname, '..')] },
})

test('counts the words of a file', { timeout: 120_000 }, async ({ dsh }) => {
  dsh.workspace.write('notes.txt', 'one two')
  dsh.model.script([callTool('word_count', { path: 'notes.txt' }), say('Done.')])

  const run = await dsh.headless('Count notes.txt')

  expect(run).toHaveCalledTool('word_count', { result: '2 words' })
  await dsh.assert(run, { final: 'Done.' })
})
