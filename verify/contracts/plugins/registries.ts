import { modeOf } from '../../support/core/modes.ts'
import { notesOf } from '../../support/core/notes.ts'
import { inTurn } from '../../support/trials/trials.ts'
import { failing, installerTrial as trial, outcomeOf, recording } from './installer.ts'

const source = 'packages/boot/plugin-manager/README.md'
const namesOf = (registries: (string | null)[]): string =>
  registries.map((url) => url?.split('/').at(-2) ?? 'own').join(' ')

export default [
  trial({
    id: 'plugins/install-failure-kinds',
    claim: 'A failed install says what kind of failure it was, and whether the registry is to blame.',
    source,
    given: { last: 'Something else' },
    async act(desk, { last }) {
      const outputs = ['ERR_PNPM_FETCH_404', 'ERR_PNPM_NO_MATCHING_VERSION', 'ECONNREFUSED', 'ERR_PNPM_FETCH_503']
      const others = ['ENOSPC', 'EACCES', 'ERR_PNPM_TARBALL_INTEGRITY', 'ERR_PNPM_IGNORED_BUILDS', last]
      const install = async (output: string, spec = 'tides'): Promise<string> => {
        desk.pnpm(failing(output))
        const { packageResult, failedAt = '' } = await desk.manage('installBundle', spec, { registry: null })
        return `${packageResult?.kind} ${failedAt}`.trim()
      }
      const tarball = `${desk.registry('files')}tides.tgz`
      return {
        registry: await inTurn(outputs, install),
        others: await inTurn(others, install),
        tarball: await install(`ERR_PNPM_FETCH_404 ${tarball}`, tarball),
      }
    },
    expected: {
      registry: ['not-found', 'no-matching-version', 'network', 'network'].map((kind) => `${kind} registry`),
      others: ['disk-full', 'permission', 'integrity', 'build-blocked', 'unknown'],
      tarball: 'not-found spec-host',
    },
    control: { why: 'The last failure is a known one.', given: { last: 'ENOSPC' }, mustFail: ['others'] },
  }),

  trial({
    id: 'plugins/registry-fallback',
    claim:
      "An install that a registry cannot serve goes on to the next. A private registry's package is never asked of another, and a full disk ends it at once.",
    source,
    given: { own: 'own' },
    async act(desk, { own }) {
      const tried = async (options: object, output = 'ERR_PNPM_FETCH_404', ownRegistry = own): Promise<string> => {
        desk.pnpm(failing(output), ownRegistry)
        return namesOf((await desk.manage('installBundle', 'tides', options)).registries)
      }
      return {
        configured: await tried({}),
        asked: desk.calls(/^add/),
        chosen: await tried({ registry: desk.registry('second').slice(0, -1) }),
        private: [await tried({ registry: desk.registry('private') }), await tried({ registry: null })],
        'own-is-public': await tried({ registry: null }, 'ECONNRESET', 'second'),
        'full-disk': await tried({}, 'ENOSPC'),
        'no-address': outcomeOf(await desk.manage('installBundle', 'tides', { registry: 'file:///registry' })),
        'never-run': desk.calls(/file:/),
      }
    },
    expected: {
      configured: 'first second third',
      asked: ['first', 'second', 'third'].map((name) => `add tides --registry=/${name}/`),
      chosen: 'second first third',
      private: ['private', 'own'],
      'own-is-public': 'own first third',
      'full-disk': 'first',
      'no-address': 'operation-error',
      'never-run': [],
    },
    control: { why: "pnpm's own registry is a public one.", given: { own: 'third' }, mustFail: ['private'] },
  }),

  trial({
    id: 'plugins/install-from-fallback',
    claim:
      'Each try of an install starts from the old manifest. The package is then removed through the registry that had it, and installing it again runs its new code.',
    source,
    given: { holder: 'second' },
    async act(desk, { holder }) {
      const add = `cat package.json >> seen; ${recording({ tides: '1.0.0' })}`
      desk.save('seen', '')
      desk.unpack('tides', {}, undefined, 'old')
      desk.pnpm(
        `case "$*" in add*${holder}*) ${add};; add*) ${add}; ${failing('E404')};; remove*) ${recording({})};; *) exit 1;; esac`,
      )
      const installed = await desk.manage('installBundle', 'tides', { saveExact: true })
      const mode = modeOf(desk.inProfile('package.json'))
      const steps = [installed, await desk.manage('removeBundle', 'tides')].map(outcomeOf)
      const calls = desk.calls(/^(add|remove)/)
      desk.unpack('tides', {}, undefined, 'newer')
      steps.push(outcomeOf(await desk.manage('installBundle', 'tides')))
      return {
        steps,
        calls,
        mode,
        blamed: installed.failedAt,
        leftover: desk.saved('seen')?.includes('tides'),
        ran: notesOf(desk.dsh)('tides'),
      }
    },
    expected: {
      steps: ['applied', 'applied', 'applied'],
      calls: [
        'add tides --save-exact --registry=/first/',
        'add tides --save-exact --registry=/second/',
        'remove tides --config.registry=/second/',
      ],
      mode: '600',
      blamed: undefined,
      leftover: false,
      ran: ['old', 'newer'],
    },
    control: { why: 'The first registry has it.', given: { holder: 'first' }, mustFail: ['calls'] },
  }),

  trial({
    id: 'plugins/registry-inspection',
    claim:
      "Before an install, a registry's newest matching version is described, from the first registry that has it. A refusal names its cause and the registries that were asked.",
    source,
    given: { holder: 'second' },
    async act(desk, { holder }) {
      const versions = ['1.0.0', '1.1.0'].map((version) => ({ version, description: 'Tells.', dsh: { bundle: {} } }))
      desk.pnpm(`case "$*" in *${holder}*) echo '${JSON.stringify(versions)}';; *) echo E404 >&2; exit 1;; esac`)
      const { registry, ...found } = await desk.manage('inspect', '@kit/tides@^1')
      const scripts = [
        failing('{"error":{"code":"E404"}}'),
        'echo ETIMEDOUT >&2; exit 1',
        'echo EACCES >&2; exit 1',
        'echo {}',
        'echo {',
      ]
      const refusals = await inTurn(scripts, async (script) => {
        desk.pnpm(script)
        const { problem, registries } = await desk.manage('inspect', 'tides')
        return `${problem}: ${namesOf(registries)}`
      })
      const { origin, host } = new URL(desk.registry('any'))
      const specs = [
        `${origin}/ada/tides`,
        `git+${origin}/tides.git#v1`,
        `${origin}/ada/tides.tgz`,
        `${origin}/page`,
        'a'.repeat(214),
        'a'.repeat(215),
      ]
      const kinds = await inTurn(specs, async (spec) => {
        const answer = await desk.manage('inspect', spec)
        return answer.problem ?? `${answer.kind} ${answer.host === host}`
      })
      return { found, from: namesOf([registry]), refusals, kinds }
    },
    expected: {
      found: {
        status: 'accepted',
        kind: 'registry',
        bundle: true,
        name: '@kit/tides',
        version: '1.1.0',
        description: 'Tells.',
      },
      from: 'second',
      refusals: [
        'not-found: first second third',
        'network: first second third',
        'unknown: first',
        'not-a-bundle: first',
        'unknown: first',
      ],
      kinds: ['git true', 'git true', 'tarball true', 'invalid-spec', 'unknown', 'invalid-spec'],
    },
    control: { why: 'The first registry has it.', given: { holder: 'first' }, mustFail: ['from'] },
  }),
]
