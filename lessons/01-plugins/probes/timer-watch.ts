// Loaded before DSH. It says on stderr when a timer that the stopwatch started fires, even one that prints nothing.
import { createHook } from 'node:async_hooks'
import { writeSync } from 'node:fs'

const theirs = new Set<number>()

createHook({
  init(id, type) {
    if (type === 'Timeout' && new Error().stack?.includes('/stopwatch/')) theirs.add(id)
  },
  before(id) {
    if (theirs.has(id)) writeSync(2, '(the timer fired)\n')
  },
}).enable()
