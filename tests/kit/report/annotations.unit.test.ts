import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { renderAnnotations, withoutWorkflowCommands } from '../../../kit/report/annotations.ts'
import { describeProblem } from '../../../kit/report/terminal/problem.ts'
import { renderSummary } from '../../../kit/report/terminal/summary.ts'
import { oneLine } from '../../../files/text.ts'
import { problemsOf } from '../../../kit/report/verdict.ts'
import { hostileText, noPaint, result, run, runOf, SEEDED } from './samples.ts'

test("an annotation points at the failed check's line, from the repository's root", () => {
  const evidence = [{ name: 'final', ok: false, expected: '100%', observed: 'b', place: 'a,b.dsh.yaml:9' }]
  const results = run([result('x/ok'), result('x/a: b', 'fail', { claim: 'c', place: 'a,b.dsh.yaml:2', evidence })])
  const lines = renderAnnotations(results, (path) => `plugin/${path}`)
  expect(lines).toHaveLength(1)
  expect(lines[0]).toMatch(
    /^::error file=plugin\/a%2Cb.dsh.yaml,line=9,title=x\/a%3A b::claim: +c%0A.*expected: 100%25%0A/,
  )
})

test('a run in which nothing ran is annotated', () => {
  expect(renderAnnotations(run([]), String)).toEqual([expect.stringMatching(/^::error title=dsh-kit::Nothing ran/)])
})

test('an annotation is one command, which decodes to the text that went in', async () => {
  await fc.assert(
    fc.property(hostileText, (text) => {
      const results = runOf(text)
      const [problem] = problemsOf(results)
      const [line] = renderAnnotations(results, String)
      const [, file, title, message] = /^::error file=([^:,]*),line=3,title=([^:,]*)::([^\r\n]*)$/.exec(line)
      expect([file, title, message].map(decodeURIComponent)).toEqual([
        oneLine(text),
        oneLine(problem.id),
        describeProblem(problem),
      ])
    }),
    SEEDED,
  )
})

test('text in the log is never a workflow command', async () => {
  await fc.assert(
    fc.property(hostileText, (text) => {
      expect(withoutWorkflowCommands(renderSummary(runOf(text), noPaint))).not.toMatch(/^\s*::|##\[/m)
    }),
    SEEDED,
  )
})
