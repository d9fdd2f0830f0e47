import type { Cell, Foreign, Own, Site, Text } from './values.ts'

/** What the code is run by. It supplies the values that come from outside, and hears what the code does. */
export interface Outside {
  /** The module that an import or a `require` names. */
  module(specifier: string, site: Site): Cell
  /** The values of a type that is imported from `specifier`. */
  typed(specifier: string, name: string, site: Site): Foreign[]
  global(name: string, site: Site): Foreign[]
  sawObject(object: Own): void
  sawText(text: Text): void
  /** `left === right`, a `case`, or `list.includes(…)`. `name` is the member that one side reads, if it reads one. */
  sawComparison(values: Cell, name: string | undefined): void
  /** A parameter of a function that stands by itself, which nothing may call. */
  sawParameter(name: string, cell: Cell, callable: NonNullable<Own['callable']>, site: Site): void
  /** A name that the code computes. `names` may get some of its values, or none. */
  sawComputed(what: Cell | string, names: Cell | undefined, site: Site): void
}
