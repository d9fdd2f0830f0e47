import { readdirSync } from 'node:fs'
import { dirname } from 'node:path'
import { callTool, defineScene, say } from 'dsh-kit'
import type { Reply } from 'dsh-kit/mock-llm'
import { unguarded } from './unguarded.ts'

/** One run of `headless` as DSH ships it. Its boot is slow, so each area that has a claim about it judges this one. */
export const stockRun = defineScene({
  setup: { profile: 'headless' },
  given: { answer: say('Forty-two.', { reasoning: 'Six sevens.' }) as Reply },
  async play({ dsh, given }) {
    const temp = dirname(dsh.home.write('tmp/.keep', ''))
    const outside = dsh.outsideFolder()
    dsh.model.script([callTool('write', { file_path: outside.at('answer.txt'), content: '42' }), given.answer])
    const run = await unguarded(dsh, 'What is six times seven?', { env: { TMPDIR: temp } })
    return { run, leftInTemp: readdirSync(temp), wroteOutside: outside.has('answer.txt') }
  },
})
