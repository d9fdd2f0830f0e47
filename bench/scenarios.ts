import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as pause } from 'node:timers/promises'
import { execa } from 'execa'
import { KIT_BIN, KIT_ROOT } from '../files/kit-files.ts'
import { tempFolder } from '../kit/process/temp.ts'
import type { Results } from '../kit/report/results.ts'
import type { Benchmark, Figure } from './figure.ts'
import { median, medianMs, timed } from './timing.ts'
import { until } from '../kit/process/deadline.ts'

const ROUNDS = 5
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

/** The pause before each save is a person's, in which the next process gets ready. */
async function watchMs(cwd: string, bareTurnMs: number): Promise<number> {
  const watcher = execa(process.execPath, [KIT_BIN, 'test', '1.dsh.yaml', '--watch'], { cwd, reject: false })
  let passes = 0
  watcher.stdout.on('data', (text: Buffer) => (passes += Number(text.includes(': 1 passed'))))
  const times: number[] = []
  try {
    for (let round = 1; round <= ROUNDS; round++) {
      await until('a run', () => passes === round)
      await pause(2 * bareTurnMs)
      appendFileSync(join(cwd, 'word-count', 'index.js'), '\n')
      times.push(await timed(() => until('the result', () => passes > round)))
    }
    return median(times)
  } finally {
    watcher.kill('SIGINT')
    await watcher
  }
}

const benchmark: Benchmark = async ({ bareTurnMs }) => {
  const folder = tempFolder('bench-scenarios')
  cpSync(join(KIT_ROOT, 'examples', 'word-count'), join(folder.path, 'word-count'), { recursive: true })
  // It rejects unless every scenario passes.
  const run = (count: number): Promise<unknown> =>
    execa(process.execPath, [KIT_BIN, 'test', `${count}.dsh.yaml`, '--json', 'results.json'], { cwd: folder.path })
  const inBareTurns = (name: string, ms: number, most: number): Figure => ({
    name,
    value: `${(ms / bareTurnMs).toFixed(most < 1 ? 3 : 2)} bare turns (${Math.round(ms)} ms)`,
    target: `at most ${most}`,
    met: ms / bareTurnMs <= most,
  })

  try {
    for (const count of [1, 100, 1000]) writeFileSync(join(folder.path, `${count}.dsh.yaml`), scenarioFile(count))
    const one = await medianMs(ROUNDS, () => run(1))
    const saved = await watchMs(folder.path, bareTurnMs)
    const hundred = await timed(() => run(100))
    const thousand = await timed(() => run(1000))
    const { results }: Results = JSON.parse(readFileSync(join(folder.path, 'results.json'), 'utf8'))
    const times = results.map(({ ms }) => ms)
    const [early, late] = [median(times.slice(1, NEIGHBOURS)), median(times.slice(-NEIGHBOURS))]
    return [
      inBareTurns('one scenario, whole command', one, 1.2),
      inBareTurns('--watch, from a save to the result', saved, 0.6),
      inBareTurns('each of 100 with reuse, whole command', hundred / 100, 0.1),
      inBareTurns('each of 1,000 with reuse, whole command', thousand / 1000, 0.1),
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
