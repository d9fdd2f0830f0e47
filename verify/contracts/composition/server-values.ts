import { defineContract, type Patch, patchText } from 'dsh-kit'
import { notesOf } from '../../support/core/notes.ts'
import { insert, pluginRow } from '../../support/core/rows.ts'
import { offered } from '../../support/core/sessions.ts'
import type { Values } from './plugins/values.ts'
import { acp, sdkMinimal } from './stock/0.2.ts'
import { departuresFrom } from './stock/departures.ts'

const VALUES = insert(pluginRow('composition/values'))
const CHANGES: Patch = [
  { id: 'llm-retry', disabled: true },
  { id: 'tool-fs', config: { readLimit: 7 } },
]
const why = 'One row is off, and another has a config of its own.'

export default [
  defineContract({
    id: 'composition/acp-values',
    claim:
      'The profile `acp` runs the rows of `headless` with the same limits and switches, names its model in the prompt, and reloads nothing.',
    source: 'packages/bundle/acp-app/README.md',
    needs: ['acp', 'sdk-profiles'],
    setup: { model: ['Hi.'], patches: [VALUES] },
    async run({ dsh, check }) {
      const editor = await dsh.acp()
      await editor.prompt(await editor.newSession(), 'Say hi.')
      const values = notesOf(dsh)<Values>('values')[0] ?? {}
      const { missing, changed } = departuresFrom(acp, values)
      const [request] = dsh.model.requests
      check('missing').equal(missing, [])
      check('changed').equal(changed, [])
      check('reloads').equal('hmr' in values, false)
      check('persona').includes(request?.system, `the ${request?.model} model`)
    },
    control: { why, setup: { patches: [VALUES, CHANGES] }, mustFail: ['missing', 'changed'] },
  }),

  defineContract({
    id: 'composition/sdk-minimal-values',
    claim:
      'The profile `sdk-minimal` runs its own rows with their limits and switches, offers only its few tools, and takes its prompt from `DSH_SYSTEM_PROMPT`.',
    source: 'packages/bundle/sdk-minimal/README.md',
    needs: ['sdk', 'sdk-profiles'],
    setup: { model: ['Hi.'], env: { DSH_SYSTEM_PROMPT: 'Mind the tide.' } },
    given: { patch: [] as Patch },
    async run({ dsh, given, check }) {
      const patches = [dsh.workspace.write('values.patch.yml', patchText([...VALUES, ...given.patch]))]
      await (await dsh.sdk({ profile: 'sdk-minimal', patches })).run('Say hi.')
      const { missing, changed } = departuresFrom(sdkMinimal, notesOf(dsh)<Values>('values')[0] ?? {})
      const [request] = dsh.model.requests
      check('missing').equal(missing, [])
      check('changed').equal(changed, [])
      check('tools').equal(offered(request)?.toSorted(), ['bash', 'read_image', 'working_directory'])
      check('prompt').matches(request?.system, /^Mind the tide\./)
    },
    control: { why, given: { patch: CHANGES }, mustFail: ['missing', 'changed', 'tools'] },
  }),
]
