// What an expression may hold, whatever the order in which the code runs. It knows nothing of DSH.

export type Range = [start: number, end: number]

/** A place in a source file. */
export interface Site {
  file: string
  at: number
  /** Where no offset is known. */
  line?: number
  /** The place meant is the next one that holds this text, as within a long string. */
  seek?: string
  /** The code asks here whether the thing exists. The answer can matter between these offsets. */
  guards?: Range[]
  /** A call here spreads a list, so its arguments cannot be counted. */
  spreads?: boolean
  isAwaited?: boolean
}

/** A string, or a list's or a template's piece. */
export interface Text {
  type: 'text'
  text: string
  site: Site
  /** It is only a part of the string. */
  isPiece: boolean
}

/** An object, a module, a class or a function of the code's own. */
export interface Own {
  type: 'own'
  site: Site
  properties: Map<string, Cell>
  /** Where each property is written. */
  written: Map<string, Site>
  /** What it extends, or is spread from. */
  bases: Cell
  isLiteral?: boolean
  callable?: { parameters: Cell[]; result: Cell; isCalled: boolean }
}

/** A value that comes from outside the code, and answers for itself. */
export interface Foreign {
  type: 'foreign'
  /** What it is, for a message. Without one, a member that cannot be named is not worth a message. */
  label?: string
  member?(name: string, site: Site): Value[]
  call?(args: Cell[], site: Site, result: Cell): void
}

export type Value = Text | Own | Foreign

/** Built libraries pass everything through a few helpers. Past this, a cell takes no more of the code's own values. */
const MOST_VALUES = 48

const pending: (() => void)[] = []

/** Passes values on until nothing changes. */
export function settle(): void {
  for (let task = pending.pop(); task; task = pending.pop()) task()
}

/** A set of values that only grows. A list is taken for its items, and a promise for its value. */
export class Cell {
  readonly values = new Set<Value>()
  /** Where its value was read, for a variable that is given a member. */
  origin: Site | undefined
  readonly #listeners: ((value: Value) => void)[] = []

  constructor(...values: Value[]) {
    for (const value of values) this.add(value)
  }

  add(value: Value): void {
    if (this.values.has(value) || (this.values.size >= MOST_VALUES && value.type !== 'foreign')) return
    this.values.add(value)
    for (const listener of this.#listeners) pending.push(() => listener(value))
  }

  /** Calls back for each value that it has or gets. */
  each(listener: (value: Value) => void): void {
    this.#listeners.push(listener)
    for (const value of this.values) pending.push(() => listener(value))
  }

  /** As `each`, for whole strings. */
  eachText(listener: (text: string, site: Site) => void): void {
    this.each((value) => value.type === 'text' && !value.isPiece && listener(value.text, value.site))
  }

  take(other: Cell | undefined): this {
    other?.each((value) => this.add(value))
    return this
  }
}

export function own(site: Site, more: Partial<Own> = {}): Own {
  return { type: 'own', site, properties: new Map(), written: new Map(), bases: new Cell(), ...more }
}

export function propertyOf(holder: Own, name: string): Cell {
  const known = holder.properties.get(name)
  if (known) return known
  const cell = new Cell()
  holder.properties.set(name, cell)
  holder.bases.each((base) => {
    if (base.type === 'own' && !holder.written.has(name)) cell.take(propertyOf(base, name))
    if (base.type === 'foreign' && !holder.isLiteral && !holder.written.has(name))
      for (const value of base.member?.(name, holder.site) ?? []) cell.add(value)
  })
  return cell
}

export function write(holder: Own, name: string, value: Cell | undefined, site: Site): void {
  if (!holder.written.has(name)) holder.written.set(name, site)
  propertyOf(holder, name).take(value)
}

export function read(holder: Cell | undefined, name: string, site: Site): Cell {
  const result = new Cell()
  result.origin = site
  holder?.each((value) => {
    if (value.type === 'own') result.take(propertyOf(value, name))
    if (value.type === 'foreign') for (const member of value.member?.(name, site) ?? []) result.add(member)
  })
  return result
}

export function call(callee: Cell | undefined, args: Cell[], site: Site): Cell {
  const result = new Cell()
  result.origin = site
  callee?.each((value) => {
    if (value.type === 'foreign') value.call?.(args, site, result)
    if (value.type !== 'own' || !value.callable) return
    value.callable.isCalled = true
    value.callable.parameters.forEach((parameter, at) => parameter.take(args[at]))
    result.take(value.callable.result)
  })
  return result
}

export function union(cells: (Cell | undefined)[]): Cell {
  return cells.reduce<Cell>((all, cell) => all.take(cell), new Cell())
}

/** A string made of others. Only pieces that hold a template's braces are worth following. */
export function joinedText(parts: (Cell | undefined)[]): Cell {
  const result = new Cell()
  for (const part of parts)
    part?.each((value) => value.type === 'text' && value.text.includes('{{') && result.add(value))
  return result
}
