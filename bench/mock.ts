import { join } from 'node:path'
import { execaNode } from 'execa'
import { inMib } from '../files/limits.ts'
import type { Figure } from './figure.ts'
import { load, REQUEST_BYTES, type ToolMix } from './mock/load.ts'
import type { Contender, Reading } from './mock/servers.ts'
import { median } from './timing.ts'

const ROUNDS = 5
const WARM_UP = 2000
const REQUESTS_IN_A_ROUND = 4000
const MOST_GROWTH = 1.25

const LABELS: Record<Contender, string> = {
  kit: 'dsh-kit mock',
  upstream: 'dsh-llm-mock-server',
  aimock: '@copilotkit/aimock',
  bare: 'a bare server that parses the body',
}

const MIXES: Record<ToolMix, { label: string; target?: number }> = {
  same: { label: 'the same tools in each request', target: 1.2 },
  changing: { label: 'a different list of tools in each request', target: 1.4 },
  fresh: { label: 'no tool ever repeated' },
}

type Read = (message: 'read' | 'collect') => Promise<Reading>

async function withServer<Result>(name: Contender, use: (url: string, read: Read) => Promise<Result>): Promise<Result> {
  const options = { nodeOptions: ['--expose-gc'], stderr: 'inherit', reject: false, ipc: true } as const
  const server = execaNode(join(import.meta.dirname, 'mock', 'servers.ts'), [name], options)
  const read: Read = async (message) => {
    const [reading] = await Promise.all([server.getOneMessage(), server.sendMessage(message)])
    return reading as Reading
  }
  try {
    return await use((await server.getOneMessage()) as string, read)
  } finally {
    server.kill()
    await server
  }
}

interface Round {
  rate: number
  cpu: number
}

/** Each round has a new process, so that a peer whose journal is unbounded is not slowed by earlier rounds. */
function round(name: Contender, mix: ToolMix): Promise<Round> {
  return withServer(name, async (url, read) => {
    await load(url, WARM_UP, mix)
    const before = await read('read')
    const seconds = await load(url, REQUESTS_IN_A_ROUND, mix)
    const used = (await read('read')).cpuMicroseconds - before.cpuMicroseconds
    return { rate: REQUESTS_IN_A_ROUND / seconds, cpu: used / REQUESTS_IN_A_ROUND }
  })
}

async function speed(): Promise<Figure[]> {
  const entries: [Contender, ToolMix][] = [
    ['upstream', 'same'],
    ['aimock', 'same'],
    ['bare', 'same'],
    ['kit', 'same'],
    ['kit', 'changing'],
    ['kit', 'fresh'],
  ]
  const rounds = entries.map((): Round[] => [])
  for (let count = 0; count < ROUNDS; count++) {
    for (const [index, [name, mix]] of entries.entries()) rounds[index]?.push(await round(name, mix))
  }
  const typical = (index: number, key: keyof Round): number => median(rounds[index]?.map((each) => each[key]) ?? [])
  const size = `${Math.round(REQUEST_BYTES / 1000)} KB`
  const figures = entries.map(([name, mix], index) => ({
    name: `Streamed replies, ${size} requests: ${LABELS[name]}${name === 'kit' ? `, ${MIXES[mix].label}` : ''}`,
    value: `${Math.round(typical(index, 'rate'))} a second, ${Math.round(typical(index, 'cpu'))} µs of CPU each`,
  }))
  const fasterPeer = Math.max(typical(0, 'rate'), typical(1, 'rate'))
  const ratios = entries.flatMap(([name, mix], index): Figure[] => {
    if (name !== 'kit') return []
    const { label, target } = MIXES[mix]
    const ratio = typical(index, 'rate') / fasterPeer
    const figure = { name: `dsh-kit mock against the faster peer, ${label}`, value: `${ratio.toFixed(2)}×` }
    return [target ? { ...figure, target: `≥ ${target}×`, met: ratio >= target } : figure]
  })
  return [...figures, ...ratios]
}

function memory(): Promise<Figure> {
  return withServer('kit', async (url, read) => {
    await load(url, 20_000, 'same')
    const early = (await read('collect')).liveBytes
    await load(url, 80_000, 'same')
    const late = (await read('collect')).liveBytes
    return {
      name: 'dsh-kit mock: live memory after 20,000 and after 100,000 conversations',
      value: `${inMib(early)}, ${inMib(late)}`,
      target: `≤ ${MOST_GROWTH}× the first`,
      met: late <= early * MOST_GROWTH,
    }
  })
}

export default async function mockBenchmark(): Promise<Figure[]> {
  return [...(await speed()), await memory()]
}
