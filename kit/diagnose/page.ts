// What went wrong in DSH's page, for each browser half that DSH does not ship.
import { clip, oneLine } from '../../files/text.ts'
import { complaintOf } from '../harness/complaints.ts'
import type { Half, PageProblem, PageState } from '../harness/page/state.ts'
import { redact } from '../secrets/redact.ts'
import { distinct, type Finding, quoted } from './finding.ts'
import { placeOfText, shownPlace } from './places.ts'

const LONGEST_MESSAGE = 600

const DOWN = 'The whole page fails to load, for every user of the plugin.'

/** `warnings`: what the halves logged, slots that nothing offers, and outside addresses. */
export function diagnosePage(state: PageState): { faults: Finding[]; warnings: Finding[] } {
  const { failure, halves, problems, blocked } = state
  // A request that the kit stopped would have gone through for a user.
  const isOffline = ({ message }: PageProblem): boolean =>
    blocked.length > 0 && /Failed to fetch|Failed to load|NetworkError/i.test(message)
  const isMild = (problem: PageProblem): boolean => problem.kind === 'logged' || isOffline(problem)
  const traced = problems.filter((problem) => problem.package)
  // DSH 0.2 runs a script again that did not register its package, and then complains of the wrong id as a duplicate.
  const misnamed = halves.flatMap((half) => (half.registeredAs ? half.package : []))
  const errors = traced.filter((problem) => !isMild(problem) && !misnamed.includes(problem.package ?? ''))
  const broken = halves.flatMap((half) => diagnoseHalf(half, errors, failure))
  const faults = [...broken, ...errors.map((problem) => diagnoseError(problem, state))]
  if (failure && faults.length === 0) {
    const cure =
      "Look at which of the web app's rows the plugin's patch changes, and at what its browser half replaces."
    faults.push({ code: 'page-down', cause: `The page does not boot: ${shown(failure)}`, cure })
  }
  const untraced = failure ? [] : problems.filter((problem) => !problem.package && problem.kind !== 'logged')
  const warnings = [
    ...[...traced.filter(isMild), ...untraced].map(logged),
    ...(failure ? [] : halves.flatMap(unofferedSlots)),
    ...(blocked.length > 0 ? [outside(blocked)] : []),
  ]
  return { faults: distinct(faults), warnings: distinct(warnings) }
}

function diagnoseHalf(half: Half, errors: PageProblem[], failure: string | undefined): Finding[] {
  const { package: name, file, state, waitsFor = [], registeredAs } = half
  const found = (fault: string, cure: string, place: string | undefined): Finding[] => [
    {
      code: 'half-not-loaded',
      cause: `The browser half of ${name} ${fault}.${failure ? ` ${DOWN}` : ''}`,
      cure,
      place,
    },
  ]
  if (registeredAs) {
    return found(
      `registers under the id "${registeredAs.id}", and not under the package's name`,
      `Give __ModuleLoader__.load the id "${name}".`,
      shownPlace(registeredAs.place),
    )
  }
  // After one half's failure, DSH 0.1 starts no further ones.
  if (state === 'active' || errors.some((problem) => problem.package === name || state !== 'pending')) return []
  if (state === 'pending') {
    return waitsFor.length === 0
      ? found(
          'never finishes starting',
          'Look for a promise that never settles in its apply.',
          file && shownPlace(file),
        )
      : found(
          `stays pending: it injects ${quoted(waitsFor)}, which the page of this DSH lacks`,
          'Use a service that this DSH has. If the half can do without, take it out of inject and use ctx.inject([…], callback).',
          file && placeOfText(file, waitsFor[0] ?? ''),
        )
  }
  if (state === 'unregistered') {
    const cure = `Build it as a script that calls window.__ModuleLoader__.load({ id: "${name}", factory }).`
    return found('never registers itself', cure, file && shownPlace(file))
  }
  const cure = 'Its factory must return an object with "apply".'
  return found(`does not start: ${shown(failure ?? 'DSH gives no reason')}`, cure, file && shownPlace(file))
}

function diagnoseError(problem: PageProblem, { halves, failure }: PageState): Finding {
  const { kind, slot, package: name } = problem
  const half = halves.find((one) => one.package === name)
  const message = shown(problem.message)
  const place = problem.place ?? half?.file
  const found = (code: Finding['code'], cause: string, cure: string): Finding => {
    return { code, cause, cure, place: place && shownPlace(place) }
  }
  if (kind === 'slot') {
    const cause = `A component of ${name} crashed in the slot "${slot}", which stays blank: ${message}`
    return found('slot-crashed', cause, 'Mend that error. A component must also draw before its data has arrived.')
  }
  if (failure && half?.state !== 'active')
    return found(
      'half-not-loaded',
      `The browser half of ${name} fails with ${message}\n${DOWN}`,
      cureForLoading(message),
    )
  if (kind === 'thrown') {
    const cause = `An error in a callback, child plugin or disposer of ${name}'s browser half was swallowed, so its users would see nothing: ${message}`
    return found('swallowed-error', cause, 'Mend that error. If it can happen in normal use, catch it there.')
  }
  return found(
    'page-error',
    `The browser half of ${name} threw an error that nothing caught: ${message}`,
    'Mend that error, or catch it.',
  )
}

function cureForLoading(message: string): string {
  if (complaintOf(message)?.kind === 'no-page-module')
    return "Bundle that module into the half, or use one that this DSH's page offers."
  return message.startsWith('SyntaxError')
    ? 'The half is loaded as a plain script: it must parse, and can hold no import or export.'
    : 'Mend that error.'
}

function logged({ package: name, kind, level, message, place }: PageProblem): Finding {
  const what = kind === 'logged' ? `logged ${level === 'error' ? 'an error' : 'a warning'}` : 'had an error'
  const cause = `${name ? `The browser half of ${name} ${what}` : `The page ${what} that leads to no plugin's code`}: ${shown(message)}`
  return { code: 'logged-problem', cause, cure: '', place: place && shownPlace(place) }
}

/** A half may ask for the slots of several DSH lines, so one that is missing says little while another is there. */
function unofferedSlots({ package: name, slots }: Half): Finding[] {
  if (slots.length === 0 || slots.some(({ declared }) => declared)) return []
  return slots.map(({ name: slot, place }) => ({
    code: 'slot-unknown',
    cause: `The browser half of ${name} waits for the slot "${slot}", which nothing in this DSH's page offered, so it shows nothing.`,
    cure: 'Use a slot that this DSH has.',
    place: place && shownPlace(place),
  }))
}

function outside(blocked: string[]): Finding {
  const hosts = [...new Set(blocked.map((url) => new URL(url).host))]
  return {
    code: 'request-blocked',
    cause: `The page asked for ${quoted(hosts)}. The kit let no request out.`,
    cure: '',
  }
}

function shown(message: string): string {
  return clip(oneLine(redact(message)), LONGEST_MESSAGE)
}
