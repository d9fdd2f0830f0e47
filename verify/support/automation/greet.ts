import { extname, join } from 'node:path'

/** The plugin file of the tool `greet`, which answers `Hello, WHO!`. Its config is `{ greeting?, asks? }`. */
export const GREET: string = join(import.meta.dirname, 'plugins', `greet${extname(import.meta.filename)}`)
