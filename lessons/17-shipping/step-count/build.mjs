// Builds src/ into lib/. It is finished. Node strips the types, so that the lesson installs nothing.
// A larger plugin would run tsc, which also checks them and writes declarations.
import { globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { stripTypeScriptTypes } from 'node:module'
import { dirname, join } from 'node:path'

process.chdir(import.meta.dirname)
rmSync('lib', { recursive: true, force: true })
for (const file of globSync('**/*.ts', { cwd: 'src' })) {
  const code = stripTypeScriptTypes(readFileSync(join('src', file), 'utf8'))
  const target = join('lib', file.replace(/\.ts$/, '.js'))
  mkdirSync(dirname(target), { recursive: true })
  writeFileSync(target, code.replace(/(from '\.[^']*)\.ts'/g, "$1.js'"))
}
