export type { Assertions, Checker } from './checks.ts'
export type { HttpRequest, HttpStub } from '../in-dsh/stubs.ts'
export type { Expectations } from './expect/types.ts'
export { type Dsh, type DshOptions, openDsh } from './dsh.ts'
