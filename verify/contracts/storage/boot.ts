import { mkdirSync, symlinkSync, utimesSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Dsh } from 'dsh-kit'
import { Desk } from '../../support/trials/desk.ts'
import { INSIDE } from '../../support/trials/inside.ts'
import { trialsOn } from '../../support/trials/trials.ts'

const SECONDS_IN_A_DAY = 86_400

/** What earlier processes left in DSH's temporary folder, and how many days ago. */
export const LEFT_OVER = {
  'dsh-spill-aaaaaa/session-000000000001/recent': 29,
  'dsh-spill-aaaaaa/session-000000000001/stale': 31,
  'dsh-spill-aaaaaa/notes/stale': 31,
  'dsh-spill-mine/session-000000000001/stale': 31,
  'linked/stale': 31,
  'dsh-spill-zzzzzz/session-000000000001/stale': 31,
}

export const leftOver = (dsh: Dsh, name = ''): string => dsh.userHome.at(`left-over/${name}`)

export const storageTrial = trialsOn({
  setup: {
    profile: 'bare',
    rows: ['commands', 'storage', 'storage-json', 'storage-domain', 'spill-local', 'spill-policy'],
    patches: [INSIDE],
  },
  async start({ dsh }) {
    for (const [name, days] of Object.entries(LEFT_OVER)) {
      const path = leftOver(dsh, name)
      const time = Date.now() / 1000 - days * SECONDS_IN_A_DAY
      mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
      dsh.userHome.write(path, 'text')
      utimesSync(path, time, time)
    }
    symlinkSync(leftOver(dsh, 'linked'), leftOver(dsh, 'dsh-spill-aaaaaa/session-000000000002'))
    const warm = await dsh.warm({ env: { TMPDIR: leftOver(dsh) } })
    return (name) => new Desk(dsh, warm, name)
  },
})
