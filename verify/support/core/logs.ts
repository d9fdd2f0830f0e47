import { js, type Patch } from 'dsh-kit'

/** Stores sessions as plain text, one event on each line. */
export const PLAIN_LOGS: Patch = [
  {
    id: 'session-persistence-jsonl',
    config: { root: js("dshHomePath('sessions')"), compression: 'none', packChunks: false },
  },
]
