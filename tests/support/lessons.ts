// The proofs that every lesson owes. docs/write-a-lesson.md shows how to call them.
import { readFileSync, writeFileSync } from 'node:fs'
import { basename, delimiter, dirname, join } from 'node:path'
import { execa } from 'execa'
import { describe, expect, test } from 'vitest'
import { until } from '../../index.ts'
import { loadLesson } from '../../kit/learn/catalogue.ts'
import { handOut, initCourse } from '../../kit/learn/course/init.ts'
import { LESSONS, lessonIn, shelved, SOLUTIONS } from '../../kit/learn/edition.ts'
import { gradePart } from '../../kit/learn/grading/grade-part.ts'
import { hintsFor } from '../../kit/learn/hints.ts'
import { withDefaults } from '../../kit/process/defaults.ts'
import { dshKit, scratch } from './cli.ts'
import { resolveRuntime } from '../../kit/runtimes/resolve.ts'

/** Tests share the machine, so they do not work to a learner's short deadline. */
const PATIENT = { DSH_KIT_TIMEOUT: '120' }
const DSH = { '0.2': '0.2.1-rc.2', '0.1': '0.1.0-rc.8' }

export interface WrongAnswer {
  name: string
  /** For each file, `[from, to]`: a replacement in the solution, or several. */
  edits: Record<string, [string | RegExp, string] | [string | RegExp, string][]>
  /** The first step of its part that must be not done, as `part/step`. */
  failsAt: string
  /** Found in what the learner is told about that step. */
  says: string | RegExp
}

/** Copies an exercise or a solution, or those of its files and folders that are named. */
function copy(shelf, id, edition, folder, only = ['']) {
  for (const [name, path] of shelved(shelf, lessonIn(edition, id)))
    if (only.some((start) => name.startsWith(start))) handOut(path, join(folder, name))
}

/** A fresh course as `learn init` makes it. Declare it with `using`. */
export async function newCourse(name = 'course', edition = '0.2') {
  const temp = scratch()
  const root = temp.at(name)
  await initCourse(root, await resolveRuntime(DSH[edition]), { edition, dsh: DSH[edition] })
  const at = (...parts) => join(root, ...parts)
  return {
    root,
    at,
    learn: (args, options = {}) => dshKit(['learn', ...args], { cwd: root, env: PATIENT, ...options }),
    /** Copies the solution, or some of its files, over the exercise. */
    solve: (id, files?) => copy(SOLUTIONS, id, edition, at(id), files),
    [Symbol.dispose]: temp[Symbol.dispose],
  }
}

/**
 * Grades in this process, and gives each part that is not done: its first such step, and what is said about it.
 * With `edits`, even none, it grades the solution.
 */
export async function stopsOf(id, { edition = '0.2', edits = undefined, only = undefined, dsh = DSH[edition] } = {}) {
  using temp = scratch()
  copy(LESSONS, id, edition, temp.at(id))
  if (edits) copy(SOLUTIONS, id, edition, temp.at(id))
  for (const [file, edit] of Object.entries(edits ?? {})) {
    for (const [from, to] of Array.isArray(edit[0]) ? edit : [edit]) {
      const before = readFileSync(temp.at(id, file), 'utf8')
      const after = before.replace(from, () => to)
      expect(after, `${file} has no ${from}`).not.toBe(before)
      writeFileSync(temp.at(id, file), after)
    }
  }
  const parts = (await loadLesson(lessonIn(edition, id))).parts.filter(({ name }) => name === (only ?? name))
  expect(parts).not.toEqual([])
  const outcomes = await withDefaults({ runtime: dsh, timeoutMs: 120_000 }, () =>
    Promise.all(parts.map((part) => gradePart(temp.at(id), part, { bail: true }))),
  )
  return outcomes
    .filter(({ done }) => !done)
    .map(({ part, steps, problem, slips, missing }) => {
      const step = steps.find(({ state }) => state !== 'done')
      const trouble = step?.failures[0] ? Object.values(step.failures[0]) : [problem]
      return { at: missing.length > 0 ? 'not run' : `${part}/${step?.id}`, said: [...slips, ...trouble].join('\n') }
    })
}

/** All that a running `learn watch` has printed so far. */
export function screenOf(watch) {
  const screen = { text: '', shows: (piece) => until(piece, () => screen.text.includes(piece), 120_000) }
  watch.stdout.on('data', (chunk) => (screen.text += chunk))
  return screen
}

/** The untouched exercise stops at these steps, one for each of its parts. */
export function proveExercise(id: string, { failsAt }: { failsAt: string[] }) {
  test(`${id}: the untouched exercise fails at ${failsAt.join(', ')}`, async () => {
    const stops = await stopsOf(id)
    expect(
      stops.map(({ at }) => at),
      JSON.stringify(stops, null, 1),
    ).toEqual(failsAt)
    expect(failsAt).toHaveLength((await loadLesson(lessonIn('0.2', id))).parts.length)
  })
}

/** Wrong answers fail helpfully, each part has hints, the pages' commands run, and with them the solution passes. */
export function proveLesson(id: string, { wrong }: { wrong: WrongAnswer[] }) {
  describe(id, () => {
    test('has two or more wrong answers, hints for each part, and a solution for each file to edit', async () => {
      expect(wrong.length).toBeGreaterThanOrEqual(2)
      for (const lesson of [lessonIn('0.2', id), lessonIn('0.1', id)]) {
        for (const { name, edit } of (await loadLesson(lesson)).parts) {
          expect(hintsFor(lesson, name), `hints for ${name}`).not.toEqual([])
          expect(hintsFor(lesson, name)).not.toContain('')
          expect([...shelved(SOLUTIONS, lesson).keys()]).toEqual(expect.arrayContaining(edit))
        }
      }
    })

    test.for(wrong)('wrong answer: $name', async ({ edits, failsAt, says }) => {
      const [stop] = await stopsOf(id, { edits, only: failsAt.split('/')[0] })
      expect(stop?.at, stop?.said).toBe(failsAt)
      expect(stop.said).toMatch(says)
    })

    const pages = [...shelved(LESSONS, lessonIn('0.2', id))]
      .filter(([name]) => basename(name) === 'README.md')
      .map(([name, path]) => ({ name, commands: commandsIn(readFileSync(path, 'utf8')) }))
      .filter(({ commands }) => commands.length > 0)

    test('its README ends by grading the whole solution', () => {
      const { commands } = pages.find(({ name }) => name === 'README.md')
      const check = commands.findLast(({ script }) => script === `dsh-kit learn check ${id.slice(0, 2)}\n`)
      expect(check).toMatchObject({ exit: 0, shown: [expect.stringMatching(/^(\d+) of \1 steps done/)] })
    })

    test.for(pages)('the commands of $name run, and print what it shows', async ({ commands }) => {
      using course = await newCourse()
      const PATH = [course.at('node_modules', '.bin'), dirname(process.execPath), process.env.PATH].join(delimiter)
      for (const { script, exit, solved, shown } of commands) {
        if (solved) course.solve(id, solved.length > 0 ? solved : undefined)
        const { exitCode, all } = await execa('bash', ['-ec', script], {
          cwd: course.at(id),
          env: { ...PATIENT, PATH },
          stdin: 'ignore',
          reject: false,
          all: true,
          timeout: 600_000,
        })
        expect(exitCode, `${script}\n${all}`).toBe(exit)
        for (const piece of shown) expect(all, script).toContain(piece)
      }
    })
  })
}

/** Each `sh` block, with the comments just above it and the `text` block just below. */
function commandsIn(markdown) {
  const blocks = markdown.matchAll(/((?:^<!--.*-->\n)*)^```sh\n([^]*?)^```\n(?:\n```text\n([^]*?)^```$)?/gm)
  return [...blocks]
    .filter(([, marks]) => !/<!-- not run: .+ -->/.test(marks))
    .map(([, marks, script, output = '']) => ({
      script,
      exit: Number(/<!-- exit (\d+) -->/.exec(marks)?.[1] ?? 0),
      solved: /<!-- solved:?(.*) -->/.exec(marks)?.[1].split(' ').filter(Boolean),
      shown: output
        .split(/\n|…/)
        .map((piece) => piece.trim())
        .filter(Boolean),
    }))
}
