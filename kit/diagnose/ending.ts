import type { ProcessError } from '../process/errors.ts'
import type { Ending } from '../harness/run.ts'
import type { Leak } from '../in-dsh/settings.ts'
import { clip } from '../../files/text.ts'
import { distinct, type Finding, quoted } from './finding.ts'
import { shownPlace } from './places.ts'
import { redact } from '../secrets/redact.ts'

const CHILD = 'child process'
const LONGEST_COMMAND = 200

const CLEAN_UPS: Record<string, string> = {
  timer: 'clearInterval(timer)',
  server: 'server.close()',
  watcher: 'watcher.close()',
  socket: 'socket.destroy()',
  'worker thread': 'worker.terminate()',
  [CHILD]: 'child.kill()',
}

/** What a plugin did wrong at the end of a process: it ended DSH itself, or left something open or running. */
export function diagnoseEnding({ exitCall, leaks, strays }: Ending): Finding[] {
  if (exitCall) {
    return [
      {
        code: 'exit-call',
        cause: 'The plugin calls process.exit, which ends all of DSH with no shutdown.',
        cure: 'Throw an error instead. A plugin that is meant to end DSH injects "appExit" and calls that.',
        place: shownPlace(exitCall),
      },
    ]
  }
  if (strays.length === 0) return distinct(leaks.map(leaked))
  const place = leaks.find(({ kind }) => kind === CHILD)?.place
  const commands = quoted(strays.map((command) => clip(redact(command), LONGEST_COMMAND)))
  return distinct([
    ...leaks.filter(({ kind }) => kind !== CHILD).map(leaked),
    {
      code: 'left-running',
      cause: `A child process was left running after DSH shut down: ${commands}. The kit has killed it.`,
      cure: cureFor(CHILD),
      place: place && shownPlace(place),
    },
  ])
}

function leaked({ kind, place }: Leak): Finding {
  return {
    code: 'left-open',
    cause: `A ${kind} is left open after the shutdown, so DSH does not exit.`,
    cure: cureFor(kind),
    place: place && shownPlace(place),
  }
}

function cureFor(kind: string): string {
  const cleanUp = `End it when the plugin unloads: ctx.effect(() => () => ${CLEAN_UPS[kind] ?? 'handle.close()'}).`
  return kind === 'timer' ? `${cleanUp} Or call timer.unref().` : cleanUp
}

/** Imports that resolved only through the kit. These are no failure: show them as notes. */
export function diagnoseAids({ aids }: Pick<Ending, 'aids'>): Finding[] {
  if (aids.length === 0) return []
  const specifiers = [...new Set(aids.map(({ specifier }) => specifier))]
  return [
    {
      code: 'kit-aid',
      cause: `${quoted(specifiers)} resolved only through the kit. In plain DSH, that fails from where the file stands.`,
      cure: 'Ship the plugin as a package for "dsh plugin add", or keep its file in the profile\'s folder.',
    },
  ]
}

/** Why the kit killed a process. */
export function diagnoseProcessError({ mishap, fate }: ProcessError): Finding {
  const cures = {
    'timed-out':
      'Look in the plugin for a loop that never ends, or a promise that never settles. If it is only slow, raise --timeout.',
    flooded: 'Stop the plugin from flooding that stream: write long output to a file.',
    exited: 'Look in the plugin for what ends or crashes the process.',
  }
  return {
    code: mishap === 'exited' ? 'bad-exit' : mishap,
    cause: `DSH ${fate}`,
    cure: cures[mishap],
  }
}
