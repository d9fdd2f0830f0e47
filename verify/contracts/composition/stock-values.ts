import { defineContract, type Patch } from 'dsh-kit'
import { notesOf } from '../../support/core/notes.ts'
import { insert, pluginRow } from '../../support/core/rows.ts'
import type { Values } from './plugins/values.ts'
import { departures } from './stock/departures.ts'

export default defineContract({
  id: 'composition/stock-values',
  claim:
    "The profile `headless` runs each of its line's rows with its line's limits and switches, from the bundle or by default.",
  source: 'packages/bundle/base/README.md',
  needs: ['headless'],
  setup: { profile: 'headless', model: ['Hi.'], patches: [insert(pluginRow('composition/values'))] },
  given: { patch: [] as Patch },
  async run({ dsh, line, given, check }) {
    await dsh.headless('Say hi.', { patches: [given.patch] })
    const { missing, changed } = departures(line, 'headless', notesOf(dsh)<Values>('values')[0] ?? {})
    check('missing').equal(missing, [])
    check('changed').equal(changed, [])
  },
  control: {
    why: 'One row is off, and another has a limit of its own.',
    given: {
      patch: [
        { id: 'tool-todo', disabled: true },
        { id: 'tool-fs', config: { readLimit: 7 } },
      ],
    },
    mustFail: ['missing', 'changed'],
  },
})
