// Tries what a plugin adds. Its input is made up, so an error that the plugin words itself proves nothing.
import { clip, indent, oneLine } from '../../files/text.ts'
import * as diagnose from '../diagnose/index.ts'
import type { Finding } from '../diagnose/index.ts'
import { shownPlace } from '../diagnose/places.ts'
import { complaintOf } from '../harness/complaints.ts'
import { sighted } from '../harness/run.ts'
import type { Trial } from '../in-dsh/sightings.ts'
import { ProcessError } from '../process/errors.ts'
import { redact } from '../secrets/redact.ts'
import { type Additions, placeOfEntry } from './compare.ts'
import { slipIn, unfinished } from './failures.ts'
import type { Found } from './found.ts'
import type { Live } from './live.ts'
import { inAnyRun } from './offer.ts'
import type { Picture } from './picture.ts'
import { sampleOf } from './sample-input.ts'
import type { Outcome, Steps } from './steps.ts'
import { otherValues } from '../harness/web/other-values.ts'
import { MOST_REQUESTS } from './model.ts'

const LONGEST_ANSWER = 100
/** Each may take its whole deadline, and the turn has one too. */
const CALLS_IN_A_TURN = 8
const ROUTE_DEADLINE_MS = 4000

export interface Trying {
  live: Live
  steps: Steps
  picture: Picture
  added: Additions
  /** Gets what each trial showed. */
  found: Found
}

/** Gathers the verdicts on several trials of one kind. */
class Verdicts {
  readonly faults: Finding[] = []
  readonly warnings: Finding[] = []
  readonly #lines: string[] = []
  #tried = 0
  readonly #trying: Trying

  constructor(trying: Trying) {
    this.#trying = trying
  }

  trialOf(what: Trial['what'], name: string): Trial | undefined {
    return sighted(this.#trying.live.ending, 'trial').find(
      (trial) => trial.what === what && trial.name.split(',').includes(name),
    )
  }

  leaveOut(label: string, reason: string): void {
    this.#trying.steps.untried.push(`${label}: ${reason}`)
    this.#lines.push(`${label}: not tried`)
  }

  /** Gives true if the trial ran to its end. `isMadeUp`: it was given input, which may be to blame. */
  judge(label: string, trial: Trial | undefined, answer: string, { isMadeUp }: { isMadeUp: boolean }): boolean {
    if (trial?.stopped) {
      this.leaveOut(label, `it ${trial.stopped}, so the kit stopped it`)
      return false
    }
    this.#tried++
    this.#lines.push(`${label}: ${clip(oneLine(redact(inAnyRun(answer, this.#trying.live.dsh))), LONGEST_ANSWER)}`)
    if (!trial?.error) return true
    const { name, message, place = trial.place } = trial.error
    const slip = slipIn(message)
    const isFault = slip === 'certain' || (!isMadeUp && (slip === 'possible' || trial.what === 'command'))
    if (!isFault && !slip && trial.what === 'tool') return true
    const cause = `The ${trial.what} ${label} throws${isMadeUp ? ', given made-up input' : ''}: ${name}: ${message}`
    const known = diagnose.diagnoseMessage(message, this.#trying.live.ending)
    const finding: Finding = {
      code: 'trial-failed',
      cause,
      cure: known?.cure ?? CURES[trial.what],
      place: place && shownPlace(place),
    }
    ;(isFault ? this.faults : this.warnings).push(finding)
    return true
  }

  outcome(title: string): Outcome {
    const { faults, warnings } = this
    const reason = this.#tried === 0 ? 'None could be tried without harm. Test them in a scenario.' : undefined
    return { faults, warnings, reason, notes: [`${title}\n${indent(this.#lines.join('\n'))}`] }
  }
}

const CURES: Record<Trial['what'], string> = {
  tool: 'Mend that error.',
  command: "Mend that error. To refuse, return { kind: 'error', text }.",
  route: 'Mend that error, or answer with a status of your own. DSH answers 400 and shows nobody why.',
  provider: 'Mend that error.',
}

const UNGUARDED = 'its code is not the plugin’s own or cannot be watched, so a call might do harm'

export async function tryTools(trying: Trying): Promise<Outcome> {
  const { live, added, found } = trying
  const verdicts = new Verdicts(trying)
  const guarded = sighted(live.ending, 'tool').flatMap(({ name, isGuarded }) => (isGuarded ? name : []))
  const calls = added.offer.tools.map(({ name, inputSchema }) => ({
    tool: name,
    input: sampleOf(inputSchema as object),
  }))
  found.tools = calls
  // To leave out every optional argument is made up too.
  const takesInput = added.offer.tools.flatMap(({ name, inputSchema }) =>
    Object.keys((inputSchema as { properties?: object }).properties ?? {}).length > 0 ? name : [],
  )
  for (const { tool } of calls) if (!guarded.includes(tool)) verdicts.leaveOut(tool, UNGUARDED)
  const waiting = found.tools.filter(({ tool }) => guarded.includes(tool))

  while (waiting.length > 0) {
    const batch = waiting.splice(0, CALLS_IN_A_TURN)
    live.newSession()
    const run = await live.trying(() => live.turn(batch.map(({ tool, input }) => ({ tool, input }))))
    for (const wanted of batch) {
      const { tool } = wanted
      const call = run.calls.find((one) => one.tool === tool)
      const trial = verdicts.trialOf('tool', tool)
      if (!call || !trial) {
        verdicts.leaveOut(
          tool,
          `DSH did not run it: ${clip(oneLine(redact(call?.result ?? 'the turn ended first')), LONGEST_ANSWER)}`,
        )
        continue
      }
      if (!verdicts.judge(tool, trial, call.result ?? '', { isMadeUp: takesInput.includes(tool) })) continue
      verdicts.faults.push(...diagnose.diagnoseCall(call, run))
      wanted.result = { text: call.result ?? '', isError: Boolean(call.error) }
    }
    // A tool may well end its turn, and a bad render is named as such.
    const isExplained = sighted(run, 'render').length > 0 || run.requests.length >= MOST_REQUESTS
    if (run.end?.kind === 'error' && !isExplained) verdicts.faults.push(...unfinished(run))
    verdicts.faults.push(...(await reopenedHere(trying)))
  }
  return verdicts.outcome('Its tools answered:')
}

/** What a call put into the session must not make it unreadable. */
async function reopenedHere({ live, steps }: Trying): Promise<Finding[]> {
  if (steps.results.some(({ id, status }) => id === 'check/reopen' && status === 'fail')) return []
  const { warm, sessionId } = live
  await warm.release(sessionId)
  live.newSession()
  return warm.resume(sessionId).then(
    () => [],
    (error: unknown) =>
      error instanceof ProcessError ? Promise.reject(error) : [diagnose.diagnoseReopen(error, [live.ending])],
  )
}

export async function tryCommands(trying: Trying): Promise<Outcome> {
  const { live, added, picture, found } = trying
  const verdicts = new Verdicts(trying)
  for (const name of added.commands) {
    const isMadeUp = picture.inventory.commands[name]?.hint !== undefined
    const command: Found['commands'][number] = { line: `/${name}${isMadeUp ? ' example' : ''}` }
    found.commands.push(command)
    const entry = sighted(live.ending, 'entry').find((one) => one.what === 'command' && one.name === name)
    if (!entry?.isGuarded) {
      verdicts.leaveOut(command.line, UNGUARDED)
      continue
    }
    live.newSession()
    const { final, command: done, requests } = await live.trying(() => live.command(command.line))
    if (!verdicts.judge(command.line, verdicts.trialOf('command', name), final || 'no text', { isMadeUp })) continue
    command.result = { text: final, isError: done?.outcome !== 'success' }
    if (complaintOf(final)?.kind === 'bad-command-result') {
      const cause = `DSH refuses what the command ${command.line} returns: ${final}`
      const cure = "Return { kind: 'success', text } or { kind: 'error', text }."
      verdicts.faults.push({ code: 'trial-failed', cause, cure, place: shownPlace(entry.place) })
    }
    command.takesTurn = requests.length > 0
    if (command.takesTurn) verdicts.faults.push(...(await reopenedHere(trying)))
  }
  return verdicts.outcome('It adds these commands:')
}

export async function trySkills({ live, added }: Trying): Promise<Outcome> {
  const failures = await live.inspect('loadSkills', added.skills)
  const faults = Object.entries(failures).map(([name, { message, place: thrownAt }]): Finding => {
    const place = thrownAt ?? placeOfEntry(live.ending, 'skill', name) ?? placeOfEntry(live.ending, 'skill provider')
    return {
      code: 'bad-skill',
      cause: `The skill "${name}" is listed, and does not load: ${message}`,
      cure: 'A skill needs "name", "description", "source" and "content", each as text.',
      place: place && shownPlace(place),
    }
  })
  return { faults, notes: [`It adds these skills: ${added.skills.join(', ')}`] }
}

/** The lists were asked for when the picture was taken. */
export async function tryModels(trying: Trying): Promise<Outcome> {
  const { live, steps, added, picture } = trying
  const verdicts = new Verdicts(trying)
  for (const id of added.providers) {
    const failure = picture.inventory.failures[`provider ${id}`]
    const trial = verdicts.trialOf('provider', id)
    const answer = failure?.message ?? (picture.inventory.models[id]?.join(', ') || 'no models')
    if (verdicts.judge(id, trial, answer, { isMadeUp: false }) && failure && !trial?.error) {
      const place = failure.place ?? placeOfEntry(live.ending, 'provider', id)
      const cause = `The provider "${id}" cannot list its models: ${failure.message}`
      const cure = 'Give each model as { provider, id, name }, from listModels of an LlmAdapter.'
      verdicts.faults.push({ code: 'trial-failed', cause, cure, place: place && shownPlace(place) })
    }
    steps.untried.push(`a turn through the provider "${id}": a scenario takes one with "provider"`)
  }
  return verdicts.outcome('It adds these providers and models:')
}

export async function tryRoutes(trying: Trying): Promise<Outcome> {
  const { live, steps, added, found } = trying
  const verdicts = new Verdicts(trying)
  const web = await live.warm.web()
  await live.trying(async () => {
    for (const { name: path, isGuarded } of added.routes) {
      const label = `GET ${path}`
      const url = new URL(web.url)
      url.pathname = path
      if (!isGuarded) {
        verdicts.leaveOut(label, UNGUARDED)
        continue
      }
      // A stream of events never ends, so the status has to do.
      const status = await web.fetch(url.href, { signal: AbortSignal.timeout(ROUTE_DEADLINE_MS) }).then(
        (response) => (response.body?.cancel().catch(() => {}), response.status),
        (error: unknown) => (error instanceof ProcessError ? Promise.reject(error) : undefined),
      )
      const isWhole = verdicts.judge(
        label,
        verdicts.trialOf('route', path),
        status ? `status ${status}` : 'no answer',
        { isMadeUp: true },
      )
      if (isWhole && status && status < 400) found.routes.push({ path, status })
    }
  })
  steps.untried.push('its routes with any other method, query or body')
  return verdicts.outcome('It adds these routes:')
}

export async function trySettings({ live, steps, added, picture, found }: Trying): Promise<Outcome> {
  const groups = added.settings.map((name) => [name, picture.inventory.settings[name] ?? {}] as const)
  const notes = [
    `It adds these settings:\n${indent(groups.map(([name, value]) => `${name}: ${Object.keys(value).join(', ')}`).join('\n'))}`,
  ]
  if (live.profile !== 'web')
    return { notes, reason: `The profile "${live.profile}" has no web app. Use --profile web.` }
  steps.untried.push('other values of its settings: a scenario sets them with "settings"')
  const shown = await (await live.warm.web()).settings().catch(() => undefined)
  for (const name of added.settings) if (shown?.[name]) found.settings[name] = otherValues(shown[name])
  const hidden = shown ? added.settings.filter((name) => !Object.hasOwn(shown, name)) : []
  const warnings = hidden.map((name): Finding => {
    const place = placeOfEntry(live.ending, 'settings', name)
    const cause = `The web app does not hand the settings "${name}" to its page.`
    return { code: 'trial-failed', cause, cure: '', place: place && shownPlace(place) }
  })
  return {
    notes,
    warnings,
    reason: shown && hidden.length < added.settings.length ? undefined : 'The web app does not list them.',
  }
}
