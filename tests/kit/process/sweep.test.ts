import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { Worker } from 'node:worker_threads'
import { expect, test } from 'vitest'
import { clearRoot } from '../../../kit/process/sweep.ts'
import { scratch } from '../../support/cli.ts'

const REMOVES_ITS_FOLDER = `
const { parentPort, workerData } = require('node:worker_threads')
parentPort.postMessage('starting')
require('node:fs').rmSync(workerData, { recursive: true, force: true })`

// After a signal the main thread clears the root, while the worker, whose DSH has just died, cleans up too.
test('the temporary root goes whole while another thread removes a folder in it', { repeats: 4 }, async () => {
  const names = Array.from({ length: 1000 }, (_item, index) => `run/${index % 30}/${index}`)
  using root = scratch(Object.fromEntries(names.map((name) => [name, ''])))
  const worker = new Worker(REMOVES_ITS_FOLDER, { eval: true, workerData: root.at('run') })
  const ended = once(worker, 'exit')
  await once(worker, 'message')
  clearRoot(root.path)
  await ended
  expect(existsSync(root.path)).toBe(false)
})
