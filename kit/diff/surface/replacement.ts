// Finds what evidently takes the place of something that is gone. A wrong hint is worse than none.
import { nearest } from '../../../files/nearest.ts'
import type { Feature } from '../../harness/surface/surface.ts'

export interface Candidate {
  path: string[]
  feature: Feature
}

interface Surroundings {
  /** All that is new in the section. */
  arrivals: Candidate[]
  /** The names that its holder has now. */
  neighbours: string[]
  /** Its holder lost nothing else. */
  isAlone: boolean
}

const MOST = 3
/** Words that names share without being akin. */
const EMPTY_WORDS = new Set(['deepseek', 'ai', 'dsh'])
const COMMON_WORDS = new Set([
  'get',
  'set',
  'is',
  'id',
  'default',
  'max',
  'ms',
  'ui',
  'client',
  'list',
  'open',
  'resolve',
])
/** Every plugin's module has these. */
const OF_EVERY_MODULE = new Set(['apply', 'inject', 'name', 'Config', 'default'])

export function replacementsFor(gone: Candidate, { arrivals, neighbours, isAlone }: Surroundings): string[] {
  const spelling = wordsOf(nameOf(gone)).join()
  const respelt = neighbours.filter((name) => name !== nameOf(gone) && wordsOf(name).join() === spelling)
  if (respelt.length > 0) return respelt
  const peers = arrivals.filter(({ path }) => path.length === gone.path.length)
  const siblings = peers.filter(({ path }) => path.slice(0, -1).every((name, at) => name === gone.path[at]))
  const declared = siblings.filter(({ feature }) => !feature.internal || gone.feature.internal)
  // A name of one word, such as `list`, is no sign of a move.
  const moved = peers.filter(
    (peer) => spelling.includes(',') && nameOf(peer) === nameOf(gone) && gone.path.length === 2 && !gone.feature.kind,
  )
  if (moved.length > 0) return moved.slice(0, MOST).map(({ path }) => `${path[1]} of ${path[0]}`)
  const signs: [Candidate[], (other: Candidate) => boolean][] = [
    [isAlone && siblings.length === 1 ? siblings : [], (other) => isRenaming(gone, other)],
    [gone.feature.parts ? siblings : [], ({ feature }) => sharesParts(gone.feature, feature)],
    [declared, (other) => isWithin(gone, other) || (isWithin(other, gone) && endAlike(gone, other))],
    [declared, ({ feature }) => takesTheSame(gone.feature, feature)],
    [declared, (other) => differInOneWord(gone, other)],
    [siblings, (other) => isWithin(gone, other) && isAlike(gone.feature, other.feature)],
  ]
  const best =
    signs
      .values()
      .map(([candidates, holds]) => candidates.filter(holds).map(nameOf))
      .find((names) => names.length > 0) ?? []
  return best.length <= MOST ? best : []
}

/** One thing went and one came. Where neither has a shape to compare, their names must have something in common. */
function isRenaming(gone: Candidate, other: Candidate): boolean {
  const sharesWord = wordsOf(nameOf(gone)).some((word) => wordsOf(nameOf(other)).includes(word))
  const hasShape = Object.values(gone.feature).some((value) => value !== undefined)
  return (
    isAlike(gone.feature, other.feature) &&
    (hasShape || sharesWord || nearest(nameOf(gone), [nameOf(other)]) !== undefined)
  )
}

function isAlike(a: Feature, b: Feature): boolean {
  const outline = ({ kind, parameters, parts = {} }: Feature): string =>
    JSON.stringify([kind, parameters?.map(({ name }) => name), Object.keys(parts)])
  return outline(a) === outline(b)
}

function sharesParts(a: Feature, b: Feature): boolean {
  const [first = [], second = []] = [a, b].map(({ parts = {} }) =>
    Object.keys(parts).filter((name) => !OF_EVERY_MODULE.has(name)),
  )
  const shared = first.filter((name) => second.includes(name)).length
  // The slots of one scope all have the same props.
  return shared >= 3 && shared * 2 > Math.max(first.length, second.length) && !a.kind
}

/** The second name is the first and one more word: `start` and `startActivation`. */
function isWithin(inner: Candidate, outer: Candidate): boolean {
  const [words, others] = [wordsOf(nameOf(inner)), wordsOf(nameOf(outer))]
  return others.length === words.length + 1 && words.every((word) => others.includes(word))
}

function endAlike(a: Candidate, b: Candidate): boolean {
  return wordsOf(nameOf(a)).at(-1) === wordsOf(nameOf(b)).at(-1)
}

/** Both are methods that take the same declared types. */
function takesTheSame(a: Feature, b: Feature): boolean {
  const [first, second] = [a, b].map(({ parameters }) => parameters?.map(({ text }) => text).join())
  return (
    a.kind === 'function' &&
    Boolean(a.parameters?.some(({ is }) => is?.some((type) => !type.endsWith('Id')))) &&
    first === second
  )
}

function differInOneWord(a: Candidate, b: Candidate): boolean {
  const [first, second] = [wordsOf(nameOf(a)), wordsOf(nameOf(b))]
  const shared = first.filter((word, at) => word === second[at])
  const telling = shared.filter((word) => !COMMON_WORDS.has(word)).length
  const isMethod = a.feature.kind === 'function'
  const isNear = isMethod ? telling >= 1 : telling >= 2 && endAlike(a, b)
  return isNear && first.length === second.length && shared.length === first.length - 1
}

function nameOf({ path }: Candidate): string {
  return path.at(-1) ?? ''
}

const spellings = new Map<string, string[]>()

/** Plurals count as their singular, and digits as nothing. */
function wordsOf(name: string): string[] {
  const words =
    spellings.get(name) ??
    (name.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? [])
      .map((word) => word.toLowerCase().replace(/(?<=\w{3})s$/, ''))
      .filter((word) => !EMPTY_WORDS.has(word))
  spellings.set(name, words)
  return words
}
