import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, isAbsolute, relative, resolve, sep } from 'node:path'
import { InputError } from '../../../files/errors.ts'

/** A folder of one run, such as its workspace. Names are relative to it. */
export class Folder {
  readonly path: string

  constructor(path: string) {
    this.path = path
    mkdirSync(path, { recursive: true })
  }

  /** The absolute path of `name`, which must lie inside. */
  at(name: string): string {
    const path = resolve(this.path, name)
    const inside = relative(this.path, path)
    if (inside.split(sep)[0] === '..' || isAbsolute(inside)) {
      throw new InputError(`"${name}" lies outside the run's folder. Use a relative path with no "..".`)
    }
    return path
  }

  has(name: string): boolean {
    return existsSync(this.at(name))
  }

  /** The file's text, or `undefined` if there is no such file. */
  read(name: string): string | undefined {
    return this.has(name) ? readFileSync(this.at(name), 'utf8') : undefined
  }

  /** Gives the absolute path. */
  write(name: string, content: string | Uint8Array): string {
    const path = this.at(name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
    return path
  }
}
