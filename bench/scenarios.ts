import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { execa } from 'execa'
import { KIT_BIN, KIT_ROOT } from '../files/kit-files.ts'
import { tempFolder } from '../kit/process/temp.ts'
import type { Results } from '../kit/report/results.ts'
import { besideBareTurns, type Timing } from './bare-turn.ts'
import { type Benchmark, inBareTurns } from './figure.ts'
import { median, timed } from './timing.ts'
import { until } from '../kit/process/deadline.ts'

const ROUNDS = 9
/** One scenario's time is noisy, so the 10th and the 1,000th are each the median of their neighbours. */
const NEIGHBOURS = 20
const NOISE = 1.1

function scenarioFile(count: number): string {
  const scenarios = Array.from({ length: count }, (_item, index) => ({
    name: `counts ${index}`,
    files: { 'notes.txt': 'word '.repeat(index % 50) },
    task: 'Count notes.txt',
    model: [{ tool: 'word_count', input: { path: 'notes.txt' } }, { text: 'Done.' }],
    expect: { final: 'Done.', calls: [{ tool: 'word_count', result: `${index % 50} words` }] },
  }))
  return JSON.stringify({ plugins: ['./word-count'], reuse: count > 1, scenarios }, null, 1)
}

/** The pause after each result is a person's, in which the next process gets ready. */
async function watch(cwd: string, pauseMs: number): Promise<Timing> {
  const watcher = execa(process.execPath, [KIT_BIN, 'test', '1.dsh.yaml', '--watch'], { cwd, reject: false })
  let passes = 0
  watcher.stdout.on('data', (text: Buffer) => (passes += Number(text.includes(': 1 passed'))))
  async function passOf(count: number): Promise<number> {
    const ms = await timed(() => until('the result', () => passes === count))
    await pause(pauseMs)
    return ms
  }
  try {
    await passOf(1)
    return await besideBareTurns(ROUNDS, () => {
      appendFileSync(join(cwd, 'word-count', 'index.js'), '\n')
      return passOf(passes + 1)
    })
  } finally {
    watcher.kill('SIGINT')
    await watcher
  }
}

const benchmark: Benchmark = async () => {
  const folder = tempFolder('bench-scenarios')
  cpSync(join(KIT_ROOT, 'examples', 'word-count'), join(folder.path, 'word-count'), { recursive: true })
  // It rejects unless every scenario passes.
  const run = (count: number): Promise<unknown> =>
    execa(process.execPath, [KIT_BIN, 'test', `${count}.dsh.yaml`, '--json', 'results.json'], { cwd: folder.path })
  const timingOf = (count: number, rounds: number): Promise<Timing> =>
    besideBareTurns(rounds, () => timed(() => run(count)))

  try {
    for (const count of [1, 100, 1000]) writeFileSync(join(folder.path, `${count}.dsh.yaml`), scenarioFile(count))
    const one = await timingOf(1, ROUNDS)
    const saved = await watch(folder.path, 2 * one.bareTurnMs)
    const [hundred, thousand] = [await timingOf(100, 1), await timingOf(1000, 1)]
    const { results }: Results = JSON.parse(readFileSync(join(folder.path, 'results.json'), 'utf8'))
    const times = results.map(({ ms }) => ms)
    const [early, late] = [median(times.slice(1, NEIGHBOURS)), median(times.slice(-NEIGHBOURS))]
    return [
      inBareTurns('one scenario, whole command', one, 1.2),
      inBareTurns('--watch, from a save to the result', saved, 0.6),
      inBareTurns('each of 100 with reuse, whole command', hundred, 0.1, 100),
      inBareTurns('each of 1,000 with reuse, whole command', thousand, 0.1, 1000),
      {
        name: 'the 1,000th scenario against the 10th',
        value: `${(late / early).toFixed(2)}× (${late} ms, ${early} ms)`,
        target: `no slower, within ${Math.round((NOISE - 1) * 100)}% of noise`,
        met: late <= early * NOISE,
      },
    ]
  } finally {
    folder.remove()
  }
}

export default benchmark
