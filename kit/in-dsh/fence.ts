// Loaded by `check`. It notes where a plugin reads and writes, and stops a trial that would act outside the run.
// This guards against accidents. It is no sandbox: native code, and work handed to what ran before, pass it.
import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import { Socket } from 'node:net'
import { join, resolve, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import workers from 'node:worker_threads'
import { usersPlace } from './call-site.ts'
import { onStart } from './program-watch.ts'
import type { FileUse } from './sightings.ts'
import { currentTrial, isStop, now, stop } from './trial.ts'
import { tell, wrap } from './watching.ts'

const READS = ['readFile', 'readdir', 'opendir', 'stat', 'lstat', 'access', 'exists', 'createReadStream']
const WRITES = 'writeFile appendFile mkdir mkdtemp rm rmdir unlink truncate chmod chown utimes createWriteStream'.split(
  ' ',
)
/** These change what their second argument names, and `rename` its first too. */
const COPIES = ['rename', 'copyFile', 'cp', 'symlink', 'link']

const MODEL = new URL(process.env.DEEPSEEK_BASE_URL ?? '')
const RUN = process.env.HOME ?? ''
const ZONES: [FileUse['zone'], string][] = [
  ['cwd', process.cwd()],
  ['home', join(RUN, 'home')],
  ['home', join(RUN, '.dsh')],
  ['run', RUN],
]

const isIn = (folder: string, path: string): boolean => (path + sep).startsWith(folder + sep)

let isNoting = false

function use(given: unknown, writes: boolean): void {
  const text = given instanceof URL && given.protocol === 'file:' ? fileURLToPath(given) : given
  if (isNoting || !(typeof text === 'string' || Buffer.isBuffer(text))) return
  const path = resolve(String(text))
  const zone = ZONES.find(([, folder]) => isIn(folder, path))?.[0] ?? 'outside'
  const trial = currentTrial()
  if (writes || zone === 'cwd' || (zone === 'run' && now.phase !== 'boot')) {
    isNoting = true
    // DSH's file service works for a trial with none of the plugin's code on the stack.
    const place = usersPlace() ?? (path === process.cwd() ? undefined : trial?.place)
    if (place)
      tell({ kind: 'file', zone, path, place, writes, during: trial ? `${trial.what} ${trial.name}` : now.phase })
    isNoting = false
  }
  if (trial && writes && zone === 'outside' && !path.startsWith('/dev/')) throw stop(trial, `writes to ${path}`)
}

function usesOf(method: string, [first, second]: unknown[]): [path: unknown, writes: boolean][] {
  if (COPIES.includes(method))
    return [
      [first, method === 'rename'],
      [second, true],
    ]
  if (method !== 'open') return [[first, WRITES.includes(method)]]
  const { O_WRONLY, O_RDWR } = fs.constants
  return [
    [
      first,
      typeof second === 'number'
        ? (second & (O_WRONLY | O_RDWR)) !== 0
        : typeof second === 'string' && /[wa+]/.test(second),
    ],
  ]
}

for (const method of [...READS, ...WRITES, ...COPIES, 'open']) {
  const look = (args: unknown[]): void => usesOf(method, args).forEach(([path, writes]) => use(path, writes))
  for (const name of [method, `${method}Sync`]) wrap(fs, name, (_first, call, args) => (look(args), call()))
  wrap(fs.promises, method, (_first, call, args) => {
    try {
      look(args)
    } catch (error) {
      return Promise.reject(error)
    }
    return call()
  })
}

onStart.push(({ cwd }) => cwd !== undefined && use(cwd, false))

wrap<string | URL | Request>(globalThis, 'fetch', (target, call) => {
  const trial = currentTrial()
  const url = trial && URL.parse(target instanceof Request ? target.url : String(target))
  const leaves = url && url.protocol.startsWith('http') && url.host !== MODEL.host
  return leaves ? Promise.reject(stop(trial, `asks ${url.host}`)) : call()
})

const { connect } = Socket.prototype
Socket.prototype.connect = function (this: Socket, ...args: unknown[]): Socket {
  const trial = currentTrial()
  const [first] = args.flat()
  const { host = '', port = first, path } = (first instanceof Object ? first : {}) as Record<string, unknown>
  if (!trial || (host === MODEL.hostname && String(port) === MODEL.port)) return Reflect.apply(connect, this, args)
  const error = stop(trial, `connects to ${path || `${host}:${port}`}`)
  // While it is set, a write waits for the connection and does not fail with an error of its own.
  Object.assign(this, { connecting: true })
  setImmediate(() => this.destroy(error))
  return this
}

for (const [method, reason] of [
  ['kill', 'signals a process'],
  ['exit', 'ends DSH'],
] as const) {
  wrap(process, method, (_first, call, [, signal]) => {
    const trial = currentTrial()
    if (trial && signal !== 0) throw stop(trial, reason)
    return call()
  })
}

workers.Worker = new Proxy(workers.Worker, {
  construct(target, args, newTarget) {
    const trial = currentTrial()
    if (trial) throw stop(trial, 'starts a worker thread')
    return Reflect.construct(target, args, newTarget)
  },
})

// A refusal that the plugin never expected must not end DSH, as if that were the plugin's fault.
wrap<string>(
  process,
  'emit',
  (event, call, [, error]) => (/^un(?:caught|handled)/.test(String(event)) && isStop(error)) || call(),
)

// A variable that is not set is looked up on the prototype, so this sees each such read and changes nothing.
const unset = new Proxy(Object.getPrototypeOf(process.env), {
  get(target, name, receiver) {
    const place = name === 'DSH_HOME' && usersPlace()
    if (place) tell({ kind: 'no-home', place })
    return Reflect.get(target, name, receiver)
  },
})
Object.setPrototypeOf(process.env, unset)

syncBuiltinESMExports()
